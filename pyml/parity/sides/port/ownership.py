"""Which Python code is the port's own, and which functions a value stands for.

Tracing, editing and resetting a port all go by these, so that they agree on what the port is.
"""

import dis
import functools
import importlib.machinery
import os
import re
import sys
import sysconfig
import types
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pyml.parity.sides.folder import watching

EXTENSIONS = tuple(importlib.machinery.EXTENSION_SUFFIXES)
CACHED = type(functools.cache(abs))
# Never the port's own, even where the port is one of their functions.
_LIBRARIES = frozenset(
    {"numpy", "scipy", "matplotlib", "mpl_toolkits", "pandas", "numba", "jax", "jaxlib", "torch"}
)
_INSTALLED = re.compile(r"\b(site|dist)-packages\b")
_STANDARD = os.path.join(sysconfig.get_path("stdlib"), "")  # noqa: PTH118


def is_own(module: object, file: str | None, packages: Collection[str]) -> bool:
    """Whether a module is part of the port: in the user's files, or in one of these `packages`."""
    top = str(module).partition(".")[0]
    if top in _LIBRARIES or str(module).startswith("pyml.parity"):
        return False
    if not file or file.startswith("<frozen"):
        return top not in sys.stdlib_module_names
    return is_users(file) or (top in packages and top not in sys.stdlib_module_names)


@functools.lru_cache(maxsize=4096)
def is_users(place: str) -> bool:
    """Whether a file or folder is neither Python's own nor part of an installed library."""
    if place.startswith(_STANDARD) or _INSTALLED.search(place) or place.endswith(EXTENSIONS):
        return False
    entries = [entry for entry in sys.path if entry and place.startswith(entry + os.sep)]
    return not any(map(_holds_libraries, entries))


@functools.cache
def _holds_libraries(folder: str) -> bool:
    """Whether several packages were installed into it, as by `pip install --target`."""
    with watching(None):
        return len(list(Path(folder).glob("*.dist-info"))) > 1


def is_raised_on_purpose(problem: BaseException, port: object) -> bool:
    """Returns whether a `raise` or an `assert` in the port's own code is where this came from."""
    last = problem.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None:
        return False
    code, module = last.tb_frame.f_code, last.tb_frame.f_globals.get("__name__")
    package = str(getattr(port, "__module__", "")).partition(".")[0]
    is_raise = code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"]
    return is_raise and is_own(module, code.co_filename, [package])


def wrapped_by(value: Any) -> list[Any] | None:
    """Returns what a method, property, partial or cache holds; None for any other value."""
    kind = type(value)  # isinstance would ask a lazy object for its class, and so load it
    if kind in (types.MethodType, staticmethod, classmethod):
        return [value.__func__, getattr(value, "__self__", None)]
    if kind is property:
        return [value.fget, value.fset]
    if kind is functools.partial:
        return [value.func, value.args, value.keywords]
    if kind is functools.cached_property:
        return [value.func]
    if kind is np.vectorize:
        return [value.pyfunc]
    return [value.__wrapped__] if kind is CACHED else None


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    """Yields this code, and that of every function, lambda and comprehension within it."""
    yield code
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from codes_in(inner)
