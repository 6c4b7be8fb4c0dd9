"""Gives Python the platform's `hypot`, the one such function that it computes for itself.

preload.rs describes the variables, and notes.rs the notes.
"""

from __future__ import annotations

import math
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

_own_hypot = math.hypot
_platform_hypot: Callable[[float, float], float] | None = None


def _hypot(*sides: float) -> float:
    global _platform_hypot
    if _platform_hypot is None:
        import ctypes

        double = ctypes.c_double
        library = ctypes.CDLL(os.environ["PARITY_MATHS_SHARED"])
        _platform_hypot = ctypes.CFUNCTYPE(double, double, double)(("hypot", library))
    # This raises what Python would for an argument that is no number.
    _own_hypot(*sides)
    total = 0.0
    for side in sides:
        total = _platform_hypot(total, float(side))
    return total


def _dist(one: Iterable[float], other: Iterable[float], /) -> float:
    start = list(one)
    end = list(other)
    if len(start) != len(end):
        raise ValueError("both points must have the same number of dimensions")
    return _hypot(*(float(start[axis]) - float(end[axis]) for axis in range(len(start))))


def _note(name: str, text: str) -> None:
    path = os.path.join(os.environ["PARITY_MATHS_NOTES"], name)
    if not os.path.exists(path):
        with open(path, "w") as note:
            note.write(text)


class _NumPyWatcher:
    """NumPy has vector code of its own for most functions."""

    @staticmethod
    def find_spec(name: str, *_rest: object) -> None:
        if name == "numpy":
            _note("missed.numpy", "NumPy")


def _run_the_hidden_sitecustomize() -> None:
    """This file comes first on the path, so Python has passed over any other of its name."""
    from importlib.machinery import PathFinder

    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != here])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if "PARITY_MATHS_SHARED" in os.environ:
    vars(math).update(hypot=_hypot, dist=_dist)
    _note("python-hypot", "")
sys.meta_path.insert(0, _NumPyWatcher)
_run_the_hidden_sitecustomize()
