"""From what a user wrote for PORT to a callable."""

import ast
import builtins
import contextlib
import functools
import importlib
import inspect
import os
import pkgutil
import re
import sys
import textwrap
import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyml.parity.core.budget import OutOfBudget
from pyml.parity.core.errors import ParityError, suggestion, tolerated
from pyml.parity.core.matlab.classes import Classdef
from pyml.parity.core.notebook import is_notebook
from pyml.parity.core.python import is_stub
from pyml.parity.sides.folder import Usage
from pyml.parity.sides.port.draws import Replay
from pyml.parity.sides.port.guard import IMPORT_PATIENCE, Overran, guarded
from pyml.parity.sides.port.modules import OwnModules
from pyml.parity.sides.port.notebook.running import run_notebook
from pyml.parity.sides.port.obstacles import module_remedy
from pyml.parity.sides.port.settings import LIBRARIES
from pyml.parity.sides.port.signatures import signature_of
from pyml.parity.sides.port.surroundings import Surroundings

_SPARSE_CLASS = r"\b(?:(?:csr|csc|coo|lil|dok|dia|bsr)_|sp)(matrix|array)\b"


@dataclass
class Loaded:
    function: Callable[..., Any]
    label: str
    surroundings: Surroundings
    imports: list[str] = field(default_factory=list)  # lines that make `name` usable elsewhere
    name: str = "port"
    classdef: Classdef | None = None  # the class that it is the port of
    starts_afresh: bool = False  # its state is put back before each case, as the original's is

    def usage(self) -> Usage:
        return self.surroundings.usage()

    @property
    def defined_at(self) -> tuple[str, int] | None:
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        return (code.co_filename, code.co_firstlineno) if code else None

    @property
    def written(self) -> set[str]:
        return self.surroundings.folder.written

    @functools.cached_property
    def source(self) -> str:
        if self.label.startswith("lambda"):
            return self.label
        try:
            return textwrap.dedent(inspect.getsource(self.function))
        except (OSError, TypeError, SyntaxError):
            return ""

    @property
    def is_stub(self) -> bool:
        """Whether its own body only raises NotImplementedError."""
        if "NotImplementedError" in self.source:
            with tolerated(SyntaxError):  # dedenting fails on a string that is less indented
                return is_stub(ast.parse(self.source).body[0])
        return False

    @functools.cached_property
    def signature(self) -> inspect.Signature | None:
        try:
            return signature_of(self.function)
        except (TypeError, ValueError):
            return None

    @property
    def parameters(self) -> list[str]:
        return list(self.signature.parameters) if self.signature else []

    @functools.cached_property
    def expects_sparse_matrices(self) -> bool:
        """Whether it is written for SciPy's older classes, on which `*` is the matrix product."""
        kinds = re.findall(_SPARSE_CLASS, self.source)
        if not kinds and "lambda" not in self.label:  # a lambda's module is not its own
            scope = getattr(inspect.unwrap(self.function), "__globals__", {}).values()
            classes = [c.__name__ for c in scope if isinstance(c, type) and "scipy" in c.__module__]
            kinds = re.findall(_SPARSE_CLASS, " ".join(classes))
        return set(kinds) == {"matrix"}

    @property
    def constants(self) -> list[Any]:
        """The literals in its code, and the plain values of the globals that it names."""
        waiting = [getattr(inspect.unwrap(self.function), "__code__", None)]
        scope = getattr(self.function, "__globals__", {})
        found = []
        while waiting:
            item = waiting.pop()
            if isinstance(item, types.CodeType):
                waiting += [*item.co_consts, *(scope.get(name) for name in item.co_names)]
            elif type(item) is tuple:
                waiting += item[:100]
            elif type(item) in (int, float, str):
                found.append(item)
        return found


def load(
    port: str | Callable[..., Any],
    folder: Path,
    timeout: float,
    path: Sequence[Path] = (),
    beside: Loaded | None = None,
) -> Loaded:
    """Returns the port, imported among its own modules and behind its private folder.

    `path` is the original's, on which the port too finds the files that `folder` lacks.
    A function that is loaded `beside` a port, as a convention's is, owns that port's package too.
    """
    if callable(port):
        scope = getattr(port, "__globals__", None)
        return _described(port, Surroundings([folder, *path], scope=scope))
    text = port.strip()
    where, _, attribute = text.rpartition(":")
    is_lambda = text.startswith(("lambda ", "lambda:", "lambda*"))
    if not is_lambda and not (where and attribute):
        raise ParityError(
            f"'{text}' is not a port. Write file.py:function, notebook.ipynb:function, "
            "package.module:function or a lambda."
        )
    file, homes = None, list[Path]()
    if not is_lambda and (where.endswith(".py") or is_notebook(where)):
        file, where, homes = _locate(folder / os.path.expanduser(where), where)
    folders = list(dict.fromkeys([*homes, folder.resolve()]))
    package = "" if is_lambda or homes else where.partition(".")[0]
    package = package or (beside.surroundings.package if beside else "")
    own = OwnModules(folders, package, homes[0] if homes else None)
    notebook = file if file and is_notebook(file) else None
    surroundings = Surroundings([folder, *([notebook.parent] if notebook else []), *path], own)
    root = attribute.partition(".")[0]

    def imported() -> Loaded | types.ModuleType:
        importlib.invalidate_caches()
        if is_lambda:
            return _from_lambda(text, surroundings)
        if notebook:
            return run_notebook(notebook, root)
        return _run_file(file) if file else importlib.import_module(where)

    module = _guarded_import(imported, surroundings, text, max(timeout, IMPORT_PATIENCE))
    if isinstance(module, Loaded):
        return module
    home = str(folders[0])
    imports = [f"import sys; sys.path.insert(0, {home!r})"] if surroundings.modules or file else []
    imports += [f"import sys; sys.path.append({added!r})" for added in own.added_folders]
    if notebook:
        imports = [
            f"import pyml.parity; {root} = pyml.parity.from_notebook({str(file)!r}, {root!r})"
        ]
    elif file and not where.isidentifier():
        imports.append(f"import runpy; {root} = runpy.run_path({str(file)!r})[{root!r}]")
    else:
        imports.append(f"from {where} import {root}")
    return Loaded(_attribute(module, attribute, text), text, surroundings, imports, attribute)


def _guarded_import(
    imported: Callable[[], Any], surroundings: Surroundings, text: str, timeout: float
) -> Any:
    """Returns what an import gives.

    It is tried again if it lacked a data file that can be supplied.
    """
    while True:
        try:
            with guarded(timeout), surroundings.visible(), Replay().installed():
                module = imported()
        except (ParityError, KeyboardInterrupt, OutOfBudget):
            raise
        except Overran:
            raise ParityError(f"importing {text} did not finish in time") from None
        except BaseException as problem:
            if not surroundings.supply([reason := describe(problem)]):
                reason += f".{module_remedy(reason)}".rstrip(".")
                raise ParityError(f"the port {text} cannot be loaded: {reason}") from None
        else:
            surroundings.folder.checkpoint()
            return module


def describe(problem: BaseException) -> str:
    """Returns an exception on one line, with its type."""
    message = " ".join(str(problem).split())[:400]
    return f"{type(problem).__name__}: {message}".removesuffix(": ")


def _described(function: Callable[..., Any], surroundings: Surroundings) -> Loaded:
    """Returns a function that was handed over alive as a port, with a label and a way
    to import it.
    """
    module = getattr(function, "__module__", None)
    name = getattr(function, "__qualname__", None) or type(function).__name__
    if module in (None, "__main__") or not name.isidentifier():
        short = name.rpartition(".")[2]
        return Loaded(function, short, surroundings, name=short if short.isidentifier() else "port")
    return Loaded(
        function, f"{module}:{name}", surroundings, [f"from {module} import {name}"], name
    )


def _locate(file: Path, written: str) -> tuple[Path | None, str, list[Path]]:
    """Returns the file to run, its module's name and the folders that its imports need.

    There is no file to run if it is to be imported from a package.
    """
    if not file.is_file():
        hint = suggestion(file.name, (near.name for near in file.parent.glob(f"*{file.suffix}")))
        raise ParityError(f"there is no file {written}.{hint}")
    if is_notebook(file):
        return file.parent.resolve() / file.name, file.stem, [file.parent.resolve()]
    file = file.resolve()
    names, home = [file.stem], file.parent
    while (home / "__init__.py").is_file() and home.name.isidentifier():
        names, home = [home.name, *names], home.parent
    if len(names) == 1 or names[0] in (LIBRARIES | sys.stdlib_module_names) - {"pyml"}:
        return file, file.stem, [home, file.parent]
    return None, ".".join(names).removesuffix(".__init__"), [home, file.parent]


def _run_file(file: Path) -> types.ModuleType:
    """Returns the file's module, compiled afresh and under a name that no other module has."""
    module = types.ModuleType(f"pyml_port_{file.stem.replace('.', '_')}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    return module


def _attribute(module: types.ModuleType, path: str, text: str) -> Callable[..., Any]:
    """Returns the function at a dotted name in a module. Raises a clear error if there is none."""
    found: Any = module
    for name in path.split("."):
        if not hasattr(found, name):
            raise ParityError(f"there is no '{name}' for {text}.{suggestion(name, dir(found))}")
        found = getattr(found, name)
    if isinstance(found, types.ModuleType) and hasattr(found, name):
        found = getattr(found, name)
    if not callable(found):
        raise ParityError(f"{text} is a {type(found).__name__}, not a function")
    return found  # type: ignore[no-any-return]


def _from_lambda(text: str, surroundings: Surroundings) -> Loaded:
    """Returns a lambda given as text as a port, with each free name in it imported as a module."""
    tree = ast.parse(text, "<port>", "eval")
    if not isinstance(tree.body, ast.Lambda):
        raise ParityError(f"'{text}' is not a single lambda: put its results in parentheses")
    nodes = list(ast.walk(tree))
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    free = {node.id for node in nodes if isinstance(node, ast.Name)} - bound - set(dir(builtins))
    scope: dict[str, Any] = {"__file__": "<port>"}
    for name in free:  # as an import statement of the user's own
        scope[name] = __import__("numpy" if name == "np" else name, scope)
    del scope["__file__"]
    imports = {f"import {name}" for name in free - {"np"}}
    for node in nodes:
        dotted = ast.unparse(node) if isinstance(node, ast.Attribute) else ""
        names = dotted.split(".")
        if names[0] in free - {"np"} and all(map(str.isidentifier, names)):
            with contextlib.suppress(ImportError, AttributeError):  # the call will report it
                if isinstance(pkgutil.resolve_name(dotted), types.ModuleType):
                    imports.add(f"import {dotted}")
    function = eval(compile(tree, "<port>", "eval"), scope)
    return Loaded(function, text, surroundings, [*sorted(imports), f"port = {text}"])
