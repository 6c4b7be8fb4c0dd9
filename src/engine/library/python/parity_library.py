"""Answers each case with the expression of `call`. ../loader.rs describes the settings."""

from __future__ import annotations

import builtins
import dis
import json
import sys
from collections.abc import Awaitable, Callable, Iterator
from functools import cache
from types import CodeType, ModuleType, TracebackType
from typing import Any

from parity_json import SURROGATE, to_json
from parity_kit import Printer, answer_requests, exact
from parity_load import load

Handler = Callable[[Any, Printer], object]

# Names the expression's frames in a traceback.
CALL_FILE = "<call>"
KITS_OWN_OP = "parity.libm"
OWN_NAMES = ("lib", "input", "out", "exact")
# `ast.PyCF_ALLOW_TOP_LEVEL_AWAIT`. To import `ast` would add to the time to start.
ALLOW_AWAIT = 0x2000


class BrokenEngine(Exception):
    """An error that is never a refusal."""

    def __init__(self, message: str) -> None:
        super().__init__(f"the engine is broken: {message}")


class PrintWatcher:
    """Tells whether the current case has printed anything but its trace."""

    def __init__(self) -> None:
        self.is_tracing = False
        self.has_printed = False
        self._is_in_step = False
        self._write = sys.stdout.write
        vars(sys.stdout)["write"] = self.write

    def write(self, text: str) -> int:
        is_step = self._is_in_step or (self.is_tracing and text.startswith("step="))
        self._is_in_step = is_step and not text.endswith("\n")
        self.has_printed = self.has_printed or not is_step
        return self._write(text)


class Call:
    """One expression, and the library that it calls."""

    def __init__(self, code: CodeType, library: ModuleType, place: str) -> None:
        self.code = code
        self.library = library
        self.place = place
        names = _free_names(code)
        self.exports = [name for name in names if hasattr(library, name)]
        known = (*OWN_NAMES, *self.exports, *vars(builtins))
        self.needs = [name for name in names if name not in known]

    def answer(self, input: dict[str, object], out: Printer) -> None:
        watcher = _watcher()
        watcher.is_tracing = out.trace
        watcher.has_printed = False
        result = self.evaluate(input, out)
        if result is None and watcher.has_printed:
            return
        try:
            if isinstance(result, str) and SURROGATE.search(result):
                raise ValueError("it holds half of a surrogate pair")
            out.line(str.__str__(result) if isinstance(result, str) else to_json(result))
        except Exception as error:
            raise BrokenEngine(f"its result can't be printed: {error}") from None

    def evaluate(self, input: dict[str, object], out: Printer) -> object:
        scope: dict[str, object] = {"exact": self.checked_exact}
        for name in self.exports:
            scope[name] = getattr(self.library, name)
        scope.update(input, lib=self.library, input=input, out=out)
        try:
            result = eval(self.code, scope)
            return _wait_for(result) if hasattr(result, "__await__") else result
        except SystemExit as ending:
            if ending.code:
                raise RuntimeError(f"exited with {ending.code}") from None
            return None
        except BrokenEngine:
            raise
        except Exception as error:
            if _is_own_mistake(error):
                raise self.mistake(error) from None
            if isinstance(error, (NameError, ImportError)):
                raise BrokenEngine(_with_origin(error)) from None
            raise

    def checked_exact(self, value: float, places: int) -> str:
        try:
            return exact(value, places)
        except Exception as error:
            raise self.mistake(error) from None

    def mistake(self, error: Exception) -> BrokenEngine:
        return BrokenEngine(f"`call` at {self.place} raised {type(error).__name__}: {error}")


@cache
def _watcher() -> PrintWatcher:
    """It is made at the first case, since the kit remakes stdout when it starts."""
    return PrintWatcher()


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


def _wait_for(result: Awaitable[object]) -> object:
    async def settle(value: Any) -> object:
        while hasattr(value, "__await__"):
            value = await value
        return value

    return _event_loop().run_until_complete(settle(result))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _free_names(code: CodeType) -> list[str]:
    """The variables that the expression reads and doesn't set."""
    steps = list(_instructions(code))
    read = {step.argval for step in steps if step.opname in ("LOAD_NAME", "LOAD_GLOBAL")}
    written = {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
    return sorted(read - written)


def _last_frame(error: BaseException) -> TracebackType:
    frame = error.__traceback__
    assert frame
    while frame.tb_next:
        frame = frame.tb_next
    return frame


def _is_own_mistake(error: Exception) -> bool:
    """A function that is written in C has no frame, so its refusal also comes from `call`."""
    if not _is_from_call(error):
        return False
    if isinstance(error, (NameError, ImportError, AttributeError, TypeError, KeyError)):
        return True
    last = _last_frame(error)
    steps = dis.get_instructions(last.tb_frame.f_code)
    failed = [step.opname for step in steps if step.offset <= last.tb_lasti][-1]
    return "CALL" not in failed


def _is_from_call(error: BaseException) -> bool:
    """A module's `__getattr__` raises on behalf of whoever asks it for a name that it lacks."""
    frame = _last_frame(error).tb_frame
    if frame.f_code.co_name == "__getattr__" and frame.f_back:
        frame = frame.f_back
    return frame.f_code.co_filename == CALL_FILE


def _with_origin(error: BaseException) -> str:
    """An error with the file and line that it came from, if that is the library's."""
    text = f"{type(error).__name__}: {error}"
    frame = _last_frame(error)
    file = frame.tb_frame.f_code.co_filename
    is_loaders = file.startswith("<") or file == load.__code__.co_filename
    return text if is_loaders else f"{text} ({file}:{frame.tb_lineno})"


def _prepare(settings: dict[str, Any], handlers: dict[str | None, Handler]) -> dict[str, Any]:
    """Fills `handlers`, and gives the answer to `parity.check`."""
    codes = []
    for text in (call["text"].strip() for call in settings["calls"]):
        try:
            codes.append(compile(text, CALL_FILE, "eval", ALLOW_AWAIT, dont_inherit=True))
        except (SyntaxError, ValueError) as error:
            return {"status": "bad_call", "message": f"`{text}` is no expression: {error.args[0]}"}
    try:
        library = load(settings["library"], settings["folder"])
    except (Exception, SystemExit) as error:
        return {"status": "bad_library", "message": _with_origin(error)}
    calls = [Call(code, library, settings["place"]) for code in codes]
    for at, call in enumerate(calls):
        handlers[settings["calls"][at]["op"]] = call.answer
    return {"status": "loaded", "needs": [call.needs for call in calls]}


def main() -> None:
    settings = json.loads(sys.argv.pop())
    handlers: dict[str | None, Handler] = {}
    report = _prepare(settings, handlers)

    def fail(_input: object, _out: Printer) -> None:
        raise BrokenEngine(report["message"])

    if "message" in report:
        handlers[None] = fail
    handlers["parity.check"] = lambda _, out: out.line(json.dumps(report))
    answer_requests(lambda op: None if op == KITS_OWN_OP else handlers.get(op, handlers.get(None)))


if __name__ == "__main__":
    main()
