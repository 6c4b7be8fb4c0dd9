# Part of parity. SPDX-License-Identifier: MIT OR Apache-2.0
"""Speaks parity's `serve` protocol for a Python engine. Copy this file beside the engine.

from parity_kit import exact, serve
serve({"half": lambda input, out: out.line(f"half {exact(input['x'] / 2, 2)}")})
"""

from __future__ import annotations

import io
import json
import math
import os
import re
import struct
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from enum import Enum
from numbers import Integral, Real
from typing import Any, cast

_MARK = "\x1e"
# Output is written once a case, or whenever this much is waiting, so that traces stream.
_PIECE_SIZE = 1 << 16
# Beyond this, a double can't hold every integer.
_WHOLE_LIMIT = 2**53


class Printer:
    """Takes a case's lines. `trace` says whether a trace is wanted."""

    def __init__(self, trace: bool) -> None:
        self.trace = trace
        self._steps = 0

    def line(self, text: str) -> None:
        """Prints one line of the case."""
        sys.stdout.write(f"{text}\n")

    def step(self, state: object) -> None:
        """Prints one line of a trace from the fields of `state`, if a trace is wanted."""
        if not self.trace:
            return
        fields = _fields(state)
        if fields is None:
            raise TypeError("a state is a dict, a list or an object with fields")
        leaves = [leaf for key, value in fields for leaf in _leaves(key, value, (id(state),))]
        step = dict(leaves).get("step", self._steps)
        others = "".join(f" {key}={text}" for key, text in sorted(leaves) if key != "step")
        self.line(f"step={step}{others}")
        self._steps += 1


def serve(ops: Mapping[str, Callable[[Any, Printer], object]]) -> None:
    """Answers requests until stdin closes.

    What a handler raises fails its case, and what it `print`s is among the case's lines.
    """
    answer_requests(ops.get)


def answer_requests(handler_for: Callable[[str], Callable[[Any, Printer], object] | None]) -> None:
    """Like `serve`, with a function that finds each op's handler."""
    decoder = json.JSONDecoder(parse_int=_int_or_negative_zero)
    _prepare_streams()
    _close_with("ready 1")
    for text in sys.stdin.buffer:
        request = decoder.decode(text.decode())
        outcome = "ok"
        try:
            handler = handler_for(request["op"]) or _OWN_OPS.get(request["op"])
            if handler is None:
                outcome = f"error unknown op {json.dumps(request['op'])}"
            else:
                handler(request["input"], Printer(request.get("trace", False)))
        except (RecursionError, MemoryError) as error:
            outcome = f"error the engine is broken: {type(error).__name__}"
        except Exception as error:
            outcome = re.sub(f"[\r\n{_MARK}]+", " ", f"error {type(error).__name__}: {error}")
        _close_with(f"{request['id']} {outcome}")


def exact(value: float, places: int) -> str:
    """An exact number, which parity rounds to `places` in the same way for every engine."""
    return f"{{{shortest(value)}:.{places}}}"


def shortest(value: float) -> str:
    """Text that reads back as the same value: every digit of an int, and the sign of zero."""
    if not isinstance(value, float) and isinstance(value, Integral):
        return str(int(value))
    # An exponent tells parity that these are a double's digits, and not an integer's.
    return f"{value:.15e}" if _WHOLE_LIMIT < abs(value) < 1e16 else repr(float(value))


def integer(value: object) -> int:
    """Reads a signed or unsigned 64-bit integer, which arrives as a string beyond 2^53."""
    digits = value
    if isinstance(value, float) and value.is_integer() and abs(value) <= _WHOLE_LIMIT:
        digits = int(value)
    if re.fullmatch("-?[0-9]+", str(digits)) and -(2**63) <= (whole := int(str(digits))) < 2**64:
        return whole
    raise ValueError(f"{value!r} is not a 64-bit integer")


def javascript_number(value: float) -> str:
    """A double as JavaScript spells it, except that -0 keeps its sign."""
    if math.isnan(value):
        return "NaN"
    if math.copysign(1, value) < 0:
        return "-" + javascript_number(-value)
    if math.isinf(value):
        return "Infinity"
    mantissa, _, exponent = repr(float(value)).partition("e")
    if not exponent:
        return mantissa.removesuffix(".0")
    power = int(exponent)
    digits = mantissa.replace(".", "")
    if 0 < power < 21:
        return digits.ljust(power + 1, "0")
    if -7 < power < 0:
        return "0." + "0" * (-power - 1) + digits
    return f"{mantissa}e{power:+}"


def attributes(value: object) -> dict[str, object]:
    """The attributes that an object holds, in its `__dict__` or in slots."""
    found = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name, slot in vars(kind).items():
            is_slot = "__slots__" in vars(kind) and type(slot).__name__ == "member_descriptor"
            if is_slot and hasattr(value, name):
                found[name] = getattr(value, name)
    return found


def _fields(value: Any) -> list[tuple[str, object]] | None:
    """The fields or items of `value`, less functions. `None` if it is a leaf."""
    pairs: Iterable[tuple[object, object]]
    if value is None or isinstance(value, (str, Real, Enum)):
        return None
    if isinstance(value, Mapping):
        pairs = value.items()
    elif hasattr(value, "_asdict"):
        pairs = value._asdict().items()
    elif isinstance(value, (set, frozenset)):
        pairs = enumerate(sorted(value))
    elif isinstance(value, Collection):
        pairs = enumerate(value)
    else:
        pairs = attributes(value).items()
        if not pairs and not hasattr(value, "__dict__"):
            return None
    return [(_leaf_text(key), field) for key, field in pairs if not callable(field)]


def _leaves(key: str, value: object, parents: tuple[int, ...]) -> Iterator[tuple[str, str]]:
    if id(value) in parents:
        raise TypeError(f"the state's field {key} holds itself")
    fields = _fields(value)
    if fields is None:
        yield key, _leaf_text(value)
    elif not fields:
        yield key, "[]" if isinstance(value, Collection) and not hasattr(value, "keys") else "{}"
    for name, field in fields or ():
        yield from _leaves(f"{key}.{name}", field, (*parents, id(value)))


def _leaf_text(value: object) -> str:
    if isinstance(value, Enum):
        return _leaf_text(value.value)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        return javascript_number(float(value))
    # Python counts four control characters as white space, and Unicode doesn't.
    return re.sub(r"[^\S\x1c-\x1f]|[=%]", _percent_encoded, str(value)) or '""'


def _percent_encoded(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode())


def _int_or_negative_zero(text: str) -> float:
    return -0.0 if text == "-0" else int(text)


def _prepare_streams() -> None:
    """Makes stdout blocking, buffered, UTF-8 and LF, whatever the environment asked for."""
    # Windows's pipes always block, and there only Python 3.12 and later have the call.
    if sys.platform != "win32":
        os.set_blocking(0, True)
        os.set_blocking(1, True)
    sys.stdout.flush()
    # The stream is remade in place, so that a logger which already holds it stays in order.
    io.TextIOWrapper.__init__(
        cast(io.TextIOWrapper, sys.stdout),
        io.BufferedWriter(io.FileIO(1, "w", closefd=False), _PIECE_SIZE),
        encoding="utf-8",
        errors="surrogateescape",
        newline="\n",
        write_through=True,
    )


def _close_with(text: str) -> None:
    sys.stdout.buffer.write(f"{_MARK}{text}\n".encode(errors="backslashreplace"))
    sys.stdout.flush()


_UNARY = (
    *("exp", "expm1", "log", "log2", "log10", "log1p", "cbrt"),
    *("sin", "cos", "tan", "asin", "acos", "atan"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
)
_BINARY = ("atan2", "pow", "hypot")


def _libm(request: Mapping[str, str], out: Printer) -> None:
    """Answers `parity audit libm`. Each double is the 16 hex digits of its bits."""
    name = request["function"]
    if name not in _UNARY + _BINARY or not hasattr(math, name):
        raise ValueError(f"unknown function {json.dumps(name)}")
    x = _doubles(request["x"])
    y = _doubles(request.get("y", "")) if name in _BINARY else x
    if len(x) != len(y):
        raise ValueError("x and y differ in length")
    remaining = map(getattr(math, name), *((x, y) if name in _BINARY else (x,)))
    results: list[float] = []
    while len(results) < len(x):
        try:
            results.extend(remaining)
        except (ValueError, OverflowError) as error:
            results.append(_result_in_c(name, x[len(results)], y[len(results)], error))
    out.line(struct.pack(f">{len(results)}d", *results).hex())


_OWN_OPS = {"parity.libm": _libm}


def _doubles(digits: str) -> tuple[float, ...]:
    if len(digits) % 16:
        raise ValueError("expected 16 hex digits for each double")
    return struct.unpack(f">{len(digits) // 16}d", bytes.fromhex(digits))


def _result_in_c(name: str, x: float, y: float, error: Exception) -> float:
    """What the maths library returned, where `math` raises in place of passing it on."""
    if x != 0 and not isinstance(error, OverflowError):
        return math.nan
    if name == "pow" and y % 2 == 1:
        return math.copysign(math.inf, x)
    return -math.inf if name == "log" else math.inf
