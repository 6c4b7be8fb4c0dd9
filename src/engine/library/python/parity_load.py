"""Imports a library from its file, its folder or its module's name."""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import PathFinder
from types import ModuleType


def load(name: str, folder: str) -> ModuleType:
    """As under `python -m`, the engine's folder is searched before what is installed."""
    sys.path.insert(0, folder)
    if not name.endswith(".py") and "/" not in name:
        return _import_from([folder], name)
    path = os.path.normpath(os.path.join(folder, name))
    if not os.path.exists(path):
        raise FileNotFoundError(f"there is no file `{name}`")
    root, last = os.path.split(path.removesuffix(f"{os.sep}__init__.py").removesuffix(".py"))
    parts = [last]
    sys.path.insert(1, root)
    # A file in a package is imported as a part of it, so that its relative imports work.
    while os.path.isfile(os.path.join(root, "__init__.py")):
        root, package = os.path.split(root)
        parts.insert(0, package)
    sys.path.insert(0, root)
    module = _import_from([root, folder], ".".join(parts))
    found = module.__file__
    if os.path.isfile(path) and not (found and os.path.samefile(found, path)):
        raise ImportError(f"its name leads to {found or 'a built-in module'}; rename the file")
    return module


def _import_from(folders: list[str], name: str) -> ModuleType:
    """A module in `folders` wins over one of that name which the loader has imported."""
    tops = {loaded.partition(".")[0] for loaded in sys.modules} - {"__main__"}
    specs = (PathFinder.find_spec(top, folders) for top in tops)
    hidden = {spec.name for spec in specs if spec and spec.has_location}
    for loaded in list(sys.modules):
        if loaded.partition(".")[0] in hidden:
            del sys.modules[loaded]
    return importlib.import_module(name)
