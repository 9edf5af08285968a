"""Running the port with something changed in it, so that the change can do and leave no harm."""

import ast
import collections
import contextlib
import copy
import itertools
import math
import sys
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from pyml.parity.compare.rough import distance
from pyml.parity.core.model import Outcome, Trial
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.port import memory
from pyml.parity.sides.port.instrument import Definition, code_of
from pyml.parity.sides.side import PortChannel

# A changed port stops at the first line that names anything but these and its own code.
_COMPUTING = frozenset(
    {"numpy", "scipy", "math", "cmath", "itertools", "functools", "operator", "collections"}
    | {"statistics", "string", "re", "fractions", "decimal", "bisect", "heapq", "copy", "random"}
    | {"types", "typing", "dataclasses", "numbers", "warnings", "datetime", "calendar", "enum"}
    | {"builtins", "sys", "time", "struct", "logging", "posixpath", "ntpath", "genericpath"}
    | {"matplotlib", "pandas", "sklearn", "skimage", "statsmodels", "networkx", "pywt", "sympy"}
)
_HARMFUL = frozenset(
    {"open", "exec", "eval", "input", "exit", "quit", "__import__", "breakpoint", "datasets"}
    | {"tofile", "dump", "save", "savez", "savez_compressed", "savetxt", "savemat", "save_npz"}
    | {"savefig", "imsave", "to_csv", "mmwrite", "wavfile", "write_text", "write_bytes", "unlink"}
    | {"memmap", "ctypes", "ctypeslib", "as_strided", "seterr", "set_printoptions", "getcontext"}
    | {"cycle", "sleep"}
)
_MUTABLE = (list, dict, set, bytearray, collections.deque, np.ndarray)
_MOST_STEPS = 300_000  # lines, for the port as it is
_MOST_BYTES = 400_000_000  # more than it holds: an edit may turn a length of 32 into 2^32
Change = Callable[[], Callable[..., Any] | None]  # made before a call; may give what to call


class Stopped(BaseException):
    """Not an Exception, which the port might catch."""


class Sandbox(PortChannel):
    """The channel in which a changed port runs: on copies of its data, for a limited number of
    lines.
    """

    name = "sandbox"
    edits_port = True

    def __init__(self, bench: Bench) -> None:
        self.definitions, self._caches = code_of(bench.port.loaded)
        self.steps = 0  # lines run in the last call
        self.lines: set[tuple[str, int]] = set()  # all that have run since this was cleared
        self.raised_at = ("", 0)  # the line that last raised, not counting its callers
        self._raised: object = None
        self._bench = bench
        self._limit = _MOST_STEPS  # for one call
        self._room = math.inf  # for all calls together
        self._watcher: Callable[[types.FrameType], None] | None = None
        self._changes: Iterator[Change | None] = iter(())
        self._known: dict[int, int] = {}
        self._functions = functions = [definition.function for definition in self.definitions]
        self._scopes = [*{id(f.__globals__): f.__globals__ for f in functions}.values()]
        self._own = {f.__globals__.get("__name__", "").partition(".")[0] for f in functions}
        nodes = (node for each in self.definitions for node in ast.walk(each.node))
        names = {getattr(node, "id", getattr(node, "attr", "")) for node in nodes}
        self._named = [(s, n) for s in self._scopes for n in names & {*s} if self._is_mutable(s[n])]
        # Every file of the port's own code has an entry, even if none of its lines is harmful.
        self._harmful_by_file: dict[str, set[int]] = collections.defaultdict(set)
        for definition in self.definitions:
            self._harmful_by_file[definition.file].update(self._harmful_lines(definition))

    def cost(self, trial: Trial) -> int:
        """Returns how many lines the port runs on a case; 0 if it answers otherwise here than
        outside.
        """
        if id(trial) not in self._known:
            (again,) = self.run([(None, trial)])
            outputs = self._bench.outputs
            before, after = (distance(outputs, trial, o).gap for o in (trial.port, again))
            is_same = again.error == trial.port.error and before == after
            self._known[id(trial)] = (self.steps + 1) * is_same
        return self._known[id(trial)]

    def run(self, jobs: Sequence[tuple[Change | None, Trial]], *more: PortChannel) -> list[Outcome]:
        """Returns the port's outcome for each trial, with that job's change made for
        the one call.
        """
        costs = [self._known.get(id(trial)) or _MOST_STEPS for _, trial in jobs]
        self._limit = min(2000 + 5 * max(costs, default=0), _MOST_STEPS)
        self._changes = (change for change, _ in jobs)
        return self._bench.run_port([t.case for _, t in jobs], *more, self) if jobs else []

    @contextlib.contextmanager
    def always(self, change: Change, lines: int) -> Iterator[None]:
        """Makes this change for every call in the channel, which may run so many lines in all."""
        self._changes, self._limit, self._room = itertools.repeat(change), lines, lines
        try:
            yield
        finally:
            self._room = math.inf

    def watch(self, trial: Trial, watcher: Callable[[types.FrameType], None]) -> None:
        """Runs the port as it is, and shows the watcher the frame of each line before it runs."""
        self._watcher = watcher
        try:
            self.run([(None, trial)])
        finally:
            self._watcher = None

    def barred_lines(self, file: str) -> set[int]:
        """Returns the lines of a file at which a changed port stops."""
        return self._harmful_by_file.get(file, set())

    @contextlib.contextmanager
    def batch(self, function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
        """Yields the port wrapped so that each call tries the next change, and can do no harm."""

        def confined(*arguments: Any, **keywords: Any) -> Any:
            change, self.steps = next(self._changes), 0
            tracing = sys.gettrace()
            with self._isolated():
                try:
                    changed = (change and change()) or function
                    with limited() if change else contextlib.nullcontext():
                        sys.settrace(self._tracer_for)
                        return changed(*arguments, **keywords)
                finally:
                    sys.settrace(tracing)
                    self._room -= self.steps

        limited = memory.limit(_MOST_BYTES)
        yield confined

    @contextlib.contextmanager
    def _isolated(self) -> Iterator[None]:
        """Gives a call copies of the port's data, and puts its code and globals back afterwards."""
        functions = [(f, f.__code__, f.__defaults__, f.__kwdefaults__) for f in self._functions]
        scopes = [(scope, dict(scope)) for scope in self._scopes]
        cells = [(c, c.cell_contents) for f in self._functions for c in f.__closure__ or ()]
        try:
            memo: dict[int, Any] = {}
            for scope, name in self._named:
                scope[name] = self._copied(scope[name], memo)
            for cell, value in cells:
                cell.cell_contents = self._copied(value, memo)
            for function, _, defaults, _ in functions:
                function.__defaults__ = defaults and tuple(self._copied(d, memo) for d in defaults)
            self._clear_caches()
            yield
        finally:
            for scope, saved in scopes:
                for name in scope.keys() - saved.keys():
                    del scope[name]
                scope.update(saved)
            for cell, value in cells:
                cell.cell_contents = value
            for function, code, *usual in functions:
                function.__code__ = code
                function.__defaults__, function.__kwdefaults__ = usual  # type: ignore[assignment]
            self._clear_caches()

    def _clear_caches(self) -> None:
        for cache in self._caches:
            cache.cache_clear()

    def _copied(self, value: Any, memo: dict[int, Any]) -> Any:
        return copy.deepcopy(value, memo) if self._is_mutable(value) else value

    def _is_mutable(self, value: object) -> bool:
        return isinstance(value, _MUTABLE) or type(value).__module__.partition(".")[0] in self._own

    def _tracer_for(self, frame: types.FrameType, *_: object) -> Any:
        """Returns the line tracer for a call of the port's own code, and None for any other."""
        is_own_code = frame.f_code.co_filename in self._harmful_by_file
        return self._step if is_own_code else None

    def _step(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        """Counts a line that is about to run, and stops the call if it is barred or one
        too many.
        """
        self.steps += 1
        self.lines.add(place := (frame.f_code.co_filename, frame.f_lineno))
        if event == "exception" and argument[1] is not self._raised:
            self._raised, self.raised_at = argument[1], place
        is_spent = self.steps > self._limit or self.steps > self._room
        if is_spent or place[1] in self._harmful_by_file[place[0]]:
            raise Stopped
        if self._watcher and event == "line":
            self._watcher(frame)
        return self._step

    def _harmful_lines(self, definition: Definition) -> Iterator[int]:
        """Yields the lines that name anything but pure computation, such as `open` or
        `os.remove`.
        """
        scope = scope_of(definition.function)
        local = definition.function.__code__.co_varnames
        for node in ast.walk(definition.node):
            if isinstance(node, ast.Import | ast.ImportFrom):
                owner = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = [owner + alias.name for alias in node.names]
                is_harmless = getattr(node, "level", 0) or all(map(self._computes, names))
            elif isinstance(node, ast.Name) and node.id not in (*local, "stdout", "stderr"):
                value = scope.get(node.id)
                is_harmless = node.id not in _HARMFUL and self.computes(value)
            else:
                is_harmless = getattr(node, "attr", "") not in _HARMFUL
            if not is_harmless:
                yield getattr(node, "lineno", 0)

    def computes(self, value: object) -> bool:
        """Whether a function or module is the port's own, or is known only to compute."""
        return self._computes(_full_name(value))

    def _computes(self, name: str) -> bool:
        parts = name.split(".")
        is_known = parts[0] in self._own or parts[0].lstrip("_") in _COMPUTING
        return is_known and _HARMFUL.isdisjoint(parts)


def only_computes(code: ast.AST) -> bool:
    """Returns whether code that is to be put into a port names nothing that could do harm."""
    names = (getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(code))
    return _HARMFUL.isdisjoint(names)


def scope_of(function: types.FunctionType) -> dict[str, Any]:
    """Returns the globals and closure variables that a function can see, by name."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return function.__globals__ | {name: cell.cell_contents for name, cell in cells}


def _full_name(value: object) -> str:
    """Returns the dotted name of a module, a function or a value's class."""
    if isinstance(value, types.ModuleType):
        return value.__name__
    module = getattr(value if callable(value) else type(value), "__module__", None)
    module = module or type(value).__module__
    return f"{module}.{getattr(value, '__name__', '')}"
