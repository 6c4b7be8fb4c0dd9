"""A result as one line of JSON. ../javascript/json.mjs gives the same bytes."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Iterable, Mapping, Set
from enum import Enum
from types import SimpleNamespace
from typing import Any

from parity_kit import attributes, exact, javascript_number

SURROGATE = re.compile("[\ud800-\udfff]")

_NEGATIVE_ZERO = re.compile(r"\{-0\.0:\.0\}|-0(?![\d.])")
_COLLECTIONS = (list, tuple, dict, set, frozenset, bytes, bytearray, deque)
_quote = json.JSONEncoder(ensure_ascii=False).encode
# The flags of a type that was made at run time, and of one that can't be changed.
_HEAP_TYPE = 1 << 9
_IMMUTABLE_TYPE = 1 << 8


def to_json(value: Any, parents: tuple[int, ...] = ()) -> str:
    """Raises if some of `value` would be lost."""
    if isinstance(value, str):
        return SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", _quote(value))
    if value is None or isinstance(value, bool):
        return _quote(value)
    if isinstance(value, int):
        return _digits(value)
    if isinstance(value, float):
        # JavaScript's spelling would pad a large double with zeros, and so name another integer.
        return str(int(value)) if 2**53 <= abs(value) < 1e21 else javascript_number(value)
    if id(value) in parents:
        raise ValueError("it holds itself")
    parents = (*parents, id(value))
    if isinstance(value, Enum):
        return to_json(value.value, parents)
    if isinstance(value, _COLLECTIONS) and type(value) not in _COLLECTIONS:
        _refuse_extra_fields(value)
    if isinstance(value, (list, tuple, bytes, bytearray, range, deque)):
        return _list(to_json(item, parents) for item in value)
    if isinstance(value, Set):
        return '{"$set":' + _sorted_list(to_json(item, parents) for item in value) + "}"
    if isinstance(value, Mapping):
        return _map(value, parents)
    if hasattr(value, "tolist"):
        return to_json(value.tolist(), parents)
    return _map(_fields(value), parents)


def _digits(value: int) -> str:
    try:
        return int.__repr__(value)
    except ValueError:
        # It is past the interpreter's limit on digits.
        from decimal import Decimal

        return format(Decimal(value), "f")


def _list(items: Iterable[str]) -> str:
    """`-0,5` may have a decimal comma. As an exact number, the zero is beyond doubt."""
    texts = list(items)
    if "-0" in texts:
        for at, following in enumerate(texts[1:]):
            if texts[at] == "-0" and following[0].isdigit():
                texts[at] = exact(-0.0, 0)
    return "[" + ",".join(texts) + "]"


def _sorted_list(items: Iterable[str]) -> str:
    """The sign of a zero doesn't move an item, since parity may fold it."""
    return _list(sorted(items, key=lambda text: (_NEGATIVE_ZERO.sub("0", text), text)))


def _refuse_extra_fields(collection: object) -> None:
    for name, field in attributes(collection).items():
        is_an_item = isinstance(collection, dict) and dict.get(collection, name) is field
        if not is_an_item and not name.startswith("__"):
            raise ValueError(f"it holds a collection with the field `{name}`")


def _map(value: Mapping[Any, object], parents: tuple[int, ...]) -> str:
    looks_tagged = list(value) in (["$set"], ["$map"])
    if looks_tagged or not all(isinstance(key, str) for key in value):
        return '{"$map":' + _sorted_list(to_json(pair, parents) for pair in value.items()) + "}"
    fields = (f"{to_json(key)}:{to_json(value[key], parents)}" for key in sorted(value))
    return "{" + ",".join(fields) + "}"


def _fields(value: object) -> dict[str, object]:
    fields = attributes(value)
    kinds = [kind for kind in type(value).__mro__ if kind not in (object, SimpleNamespace)]
    is_pure_python = all(
        kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE or kind.__module__ == "typing"
        for kind in kinds
    )
    has_fields = fields or hasattr(value, "__dataclass_fields__")
    if not is_pure_python or not has_fields:
        kind_name = type(value).__name__
        raise ValueError(f"it holds a value of type {kind_name}, whose state can't all be read")
    return fields
