"""The functions of a port and its package, and edited code to run in them for a while.

Only a function's code is swapped, so its globals, closure and defaults stay as they are, and every
caller gets the edited version however it came by the function.
"""

import ast
import contextlib
import functools
import gc
import inspect
import linecache
import logging
import sys
import traceback
import types
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pyml.parity.core.depth import is_too_deep
from pyml.parity.core.python import copied
from pyml.parity.sides.port.loading import Loaded
from pyml.parity.sides.port.ownership import CACHED, codes_in, is_own, wrapped_by

Function = ast.FunctionDef | ast.Lambda

_PROBE = "<pyml probe>"
_TYPED = "<port>"  # the file name of a lambda given as text
# These read a function's code, or run it on stand-ins, and keep what they make of it.
_COMPILERS = ("numba.", "jax.", "jaxlib.", "torch._dynamo.", "torch.jit.")
_TABLES = (list, tuple, dict)
_MOST_ITEMS = 200  # of a table of functions


@dataclass(frozen=True)
class Definition:
    function: types.FunctionType
    file: str  # "<port>" for a lambda given as text
    source: str  # of the whole file
    node: Function  # shared, so not to be changed
    tabled_in: types.FunctionType | None = None  # a function that names a table which holds it


def probe_call(method: str, *arguments: ast.expr | int | str) -> ast.Call:
    """Returns the tree of a call of one of the probe's methods, for a rewriting to put
    in the code.
    """
    given = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
    return ast.Call(ast.Attribute(ast.Constant(_PROBE), method, ast.Load()), given, [])


class Instrumented:
    """`rewriting` changes, in place, a copy of each definition's node, with its own lines."""

    def __init__(
        self, loaded: Loaded, rewriting: Callable[[Function, Definition], object], probe: object
    ) -> None:
        self._walk = walk = _Walk(loaded)
        self.definitions, self.unread, self.compiled = walk.found, walk.unread, walk.compiled
        self._rewriting, self._probe = rewriting, probe
        self._codes: dict[types.FunctionType, types.CodeType] = {}
        self._seen: dict[int, types.CodeType] = {}  # the code that `watched` has met, by identity
        self._edited: dict[int, types.CodeType] = {}  # and all that has been made here
        self._strangers: list[types.CodeType] = []
        self._edit(self.definitions)

    def _edit(self, definitions: Iterable[Definition]) -> None:
        """Rewrites and compiles these definitions, ready to be installed."""
        for definition in definitions:
            node = copied(definition.node)
            self._rewriting(node, definition)
            code = compiled(ast.fix_missing_locations(node), definition.function.__code__)
            if code is None:
                self.unread.append(definition.file)
            else:
                self._codes[definition.function] = code = _with_probe(code, self._probe)
                self._edited |= {id(inner): inner for inner in codes_in(code)}

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        """Notes the port's own code that runs though no name led to it, or that is being traced."""

        def called(frame: types.FrameType, event: str, argument: object) -> None:
            code = frame.f_code
            if id(code) in self._seen:
                return
            self._seen[id(code)] = code
            if code.co_filename.startswith("<") and code.co_filename != _TYPED:
                return  # it was generated, as the methods of a dataclass are
            if not self._walk.is_own(frame.f_globals.get("__name__") or "", code.co_filename):
                return
            callers = [f.f_globals.get("__name__") for f, _ in traceback.walk_stack(frame)]
            if any(map(_is_compiler, callers)):
                self.compiled.append(code.co_filename)
            elif id(code) not in self._edited and code.co_flags & inspect.CO_OPTIMIZED:
                self._strangers.append(code)

        usual = sys.gettrace()
        sys.settrace(called)
        try:
            yield
        finally:
            sys.settrace(usual)

    def extend(self) -> bool:
        """Whether more functions are now edited, from among those that `watched` saw run.

        Code that belongs to no function that is still alive cannot be, and its file is `unread`.
        """
        strangers, self._strangers, count = self._strangers, [], len(self.definitions)
        if not strangers:
            return False
        holders = gc.get_referrers(*strangers)
        self._walk.add(holder for holder in holders if type(holder) is types.FunctionType)
        self._edit(self.definitions[count:])
        within = {id(code) for function in self._codes for code in codes_in(function.__code__)}
        self.unread += [code.co_filename for code in strangers if id(code) not in within]
        return len(self.definitions) > count

    def clear_caches(self) -> None:
        """Forgets remembered answers, for which no code would run."""
        for cache in self._walk.caches:
            cache.cache_clear()

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """Gives the port's functions their edited code, for as long as this lasts."""
        before = {function: function.__code__ for function in self._codes}
        self.clear_caches()
        try:
            for function, code in self._codes.items():
                function.__code__ = code
            yield
        finally:
            for function, code in before.items():
                function.__code__ = code


class PortCode(NamedTuple):
    definitions: list[Definition]  # what the port may call of its own, itself first
    caches: list[Any]  # of `functools`, which would spare one of those from running


def code_of(loaded: Loaded) -> PortCode:
    """Returns the port's code. A module that is imported in a function is found once it has run."""
    walk = _Walk(loaded)
    return PortCode(walk.found, walk.caches)


class _Walk:
    """Finds the port's functions by following the names in its code.

    An attribute of a module or a class counts if any code that was found names it.
    """

    def __init__(self, loaded: Loaded) -> None:
        self.found: list[Definition] = []
        self.unread: list[str] = []
        self.compiled: list[str] = []  # files with functions that a library compiles or traces
        self.caches: list[Any] = []
        self._loaded = loaded
        self._modules = sys.modules | loaded.surroundings.modules
        self._names: set[str] = set()
        self._holders: list[Any] = []  # modules, classes and instances
        self._seen: dict[int, object] = {}
        self._namer: types.FunctionType | None = None  # of the table that the value at hand is in
        self._packages: set[str] = set()  # installed ones that are the port's own
        self._adopt(loaded.function)
        if isinstance(loaded.function, type):  # whose methods are called from outside
            self._names.update(name for name in dir(loaded.function) if name[0] != "_")
        self.add([loaded.function])

    def add(self, values: Iterable[object]) -> None:
        """Follows these values too, and all that they lead to."""
        waiting: list[tuple[object, Any, bool]] = [(value, None, False) for value in values]
        while waiting:
            for value, namer, is_item in waiting:  # which grows meanwhile
                if id(value) not in self._seen:
                    self._seen[id(value)] = value
                    self._namer = namer if is_item else None
                    namer = value if type(value) is types.FunctionType else namer
                    is_table = isinstance(value, _TABLES)
                    waiting += [(held, namer, is_table) for held in self._follow(value)]
            unseen = (value for value in self._attributes() if id(value) not in self._seen)
            waiting = [(value, None, False) for value in unseen]

    def _attributes(self) -> Iterator[object]:
        for holder in self._holders:
            is_class = isinstance(holder, type)
            for name, value in list(vars(holder).items()):
                if name in self._names or (is_class and name.startswith("__")):
                    yield value

    def _follow(self, value: Any) -> list[object]:
        """Returns the values to which this one leads, and notes it if it is one of the port's
        functions.
        """
        kind = type(value)
        if kind is types.FunctionType:
            return self._function(value)
        if issubclass(kind, _TABLES):
            items = dict.values(value) if issubclass(kind, dict) else value
            held = (item for item in items if callable(item) or isinstance(item, _TABLES))
            own = [kind] if kind not in _TABLES else []
            return [*own, *held] if len(items) <= _MOST_ITEMS else [*own]
        if _is_compiler(kind.__module__):
            return self._leave_out(getattr(value, "__wrapped__", None))
        if (wrapped := wrapped_by(value)) is not None:
            self.caches += [value] * (kind is CACHED)
            return wrapped
        owner = value if issubclass(kind, types.ModuleType | type) else kind
        module = owner.__name__ if issubclass(kind, types.ModuleType) else owner.__module__
        if self.is_own(module, getattr(self._modules.get(module), "__file__", None) or ""):
            self._holders += [value] if hasattr(value, "__dict__") else []
            return list(value.__bases__) if issubclass(kind, type) else [kind]
        return []

    def _function(self, function: types.FunctionType) -> list[object]:
        """Notes a function of the port's, and returns what its globals, closure and
        defaults hold.
        """
        code = function.__code__
        module = function.__globals__.get("__name__") or ""
        if not self.is_own(module, code.co_filename):  # it may be a wrapper of one of the port's
            wrapped = getattr(function, "__wrapped__", None)
            return self._leave_out(wrapped) if _is_compiler(module) else [wrapped]
        names = [name for inner in codes_in(code) for name in inner.co_names]
        self._names.update(names)
        held = [function.__globals__.get(name) for name in names]
        package = function.__globals__.get("__package__")
        held += [self._modules.get(n) or self._modules.get(f"{package}.{n}") for n in names]
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):
                held.append(cell.cell_contents)
        if any(name.endswith("jit") for name in names) and any(map(_comes_from_compiler, held)):
            return self._leave_out(function)  # what it has compiled is not known before it runs
        definition = _definition(function, self._loaded)
        if definition:
            self.found.append(replace(definition, tabled_in=self._namer))
            if len(self.found) == 1 and _is_adapter(definition.node):
                for value in held:
                    self._adopt(value)
        elif code.co_filename == _TYPED or not code.co_filename.startswith("<"):
            self.unread.append(code.co_filename)
        return [*held, *(function.__defaults__ or ())]

    def _leave_out(self, function: Any) -> list[object]:
        """Notes a function that a library compiles, and returns nothing to follow.

        Edited code would break the compiler, or be kept by it, and would not run as Python.
        """
        function = inspect.unwrap(function) if callable(function) else None
        if type(function) is types.FunctionType:
            self._seen[id(function)] = function
            if self.is_own(function.__module__, file := function.__code__.co_filename):
                self.compiled.append(file)
        return []

    def _adopt(self, value: object) -> None:
        """Counts the package that this value comes from as the port's own, even if it
        is installed.
        """
        name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
        self._packages.add(str(name).partition(".")[0])

    def is_own(self, module: object, file: str) -> bool:
        return is_own(module, file, self._packages)


def _is_compiler(module: object) -> bool:
    return f"{module}.".startswith(_COMPILERS)


def _comes_from_compiler(value: object) -> bool:
    name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
    return _is_compiler(name)


def _is_adapter(node: Function) -> bool:
    """Whether it only passes the work on, so that the package which it calls is the real port."""
    return isinstance(node, ast.Lambda) or len(node.body) - bool(ast.get_docstring(node)) == 1


def _definition(function: types.FunctionType, loaded: Loaded) -> Definition | None:
    code = function.__code__
    file = code.co_filename
    linecache.checkcache(file)
    source = loaded.label if file == _TYPED else "".join(linecache.getlines(file))
    nodes = _functions(source).get((code.co_name, code.co_firstlineno), [])
    if len(nodes) > 1:  # lambdas on one line: this is the innermost that holds all its code
        places = [(p[0], p[2]) for p in code.co_positions() if p[0] and p[2] and p[2:] != (0, 0)]
        nodes = [node for node in nodes if all(_holds(node, place) for place in places)]
    if not nodes or is_too_deep(nodes[-1], ast.iter_child_nodes):
        return None
    return Definition(function, file, source, nodes[-1])


def _holds(node: Function, place: tuple[int, int]) -> bool:
    body = node.body if isinstance(node, ast.Lambda) else node
    return (body.lineno, body.col_offset) <= place < (body.end_lineno, body.end_col_offset)


def python_tree(source: str) -> ast.Module | None:
    """None if it does not parse. Python's parser counts its own depth, well short of the stack."""
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        logging.getLogger(__name__).debug("the port's source does not parse", exc_info=True)
        return None


@functools.lru_cache(maxsize=512)
def _functions(source: str) -> dict[tuple[str, int], list[Function]]:
    """By name and first line, as their code knows them."""
    found: dict[tuple[str, int], list[Function]] = {}
    if tree := python_tree(source):
        for node in ast.walk(tree):
            if isinstance(node, ast.Lambda):
                found.setdefault(("<lambda>", node.lineno), []).append(node)
            elif isinstance(node, ast.FunctionDef):
                first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
                found[node.name, first] = [node]
    return found


def compiled(node: Function, live: types.CodeType) -> types.CodeType | None:
    """Within a function that has its free variables, and its class for the sake of `__names`."""
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    if isinstance(node, ast.FunctionDef):
        node.decorator_list = []
    owner = ["", *live.co_qualname.split(".")][-2]
    free = "".join(f"{name} = " for name in live.co_freevars if name != "__class__")
    owner = owner if owner.isidentifier() else "_"
    # Or a method that names its class would take that for a variable of `outer`.
    scope = "" if owner in live.co_freevars else f"global {owner}; "
    tree: Any = ast.parse(f"def outer():\n {scope}{free}0\n class {owner}: 0")
    statement = ast.copy_location(ast.Expr(node), node) if isinstance(node, ast.Lambda) else node
    tree.body[0].body[-1].body = [statement]
    try:
        module = compile(tree, live.co_filename, "exec", dont_inherit=True)
    except SyntaxError:
        logging.getLogger(__name__).debug("%s does not compile", live.co_name, exc_info=True)
        return None
    code = next(code for code in [*codes_in(module)][3:] if code.co_name == live.co_name)
    fits = (code.co_freevars, code.co_argcount) == (live.co_freevars, live.co_argcount)
    return code.replace(co_qualname=live.co_qualname) if fits else None


def _with_probe(code: types.CodeType, probe: object) -> types.CodeType:
    """As a constant, the probe needs no name in the port's module."""

    def swapped(constant: object) -> object:
        if isinstance(constant, types.CodeType):
            return _with_probe(constant, probe)
        return probe if isinstance(constant, str) and constant == _PROBE else constant

    return code.replace(co_consts=tuple(map(swapped, code.co_consts)))
