"""What both sides held at one statement each, in the cases that were traced."""

import collections
import functools
import types
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.core.values import is_sparse
from pyml.parity.explain.locate.matching import TracedTrial, name_of
from pyml.parity.explain.locate.numbers import Numbers, numbers_of
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement, ValueSite, ValueTrace
from pyml.parity.explain.locate.tracing import Tracing

Variables = Mapping[str, Any]  # by the code that reads each, such as `x` or `opts['tol']`
Line = tuple[str, int]

_MOST_PASSES = 40  # of one line, at which the port's variables are kept
_MOST_FIELDS = 60  # of one dict or object
_LARGEST = 5000  # elements of a variable: a form may square that
_ROOM = 2_000_000  # elements, of all that is kept of one case
_SCALARS = (int, float, complex, str, np.generic)


class Scene(NamedTuple):
    """One pass of a statement of the original, and the port as it stood before one of its own."""

    case: TracedTrial
    event: Event
    variables: Variables
    parts: Mapping[str, list[Any]]  # what each part of the port's statement gave, in any pass
    aliases: Mapping[str, set[str]]  # for a variable of the original, the port's names for it
    inlined: tuple[Event, ...] = ()  # earlier statements whose parts are looked up too

    def named(self, text: str) -> Event | None:
        """Returns the original's event for a variable or a part of the statement."""
        return next(filter(None, (e.named(text) for e in (self.event, *self.inlined))), None)


class Scenes:
    """The scenes at some lines. The port is run once for each case, to keep its variables there."""

    def __init__(self, tracing: Tracing, lines: Collection[Line]) -> None:
        self._tracing, self._files = tracing, {file for file, _ in lines}
        self._held = {
            case: _variables_at(tracing, case, lines) for case in tracing.matching.failing
        }

    @functools.cached_property
    def _aliases(self) -> dict[str, set[str]]:
        """The names of the port's stores and parameters, by the name of each one's partner."""
        matching, aliases = self._tracing.matching, collections.defaultdict(set)
        for case in matching.failing:
            for site in (
                s for s in case.port.of if s.writes and s.statement.place.file in self._files
            ):
                if partner := matching.partner(site):
                    aliases[partner.name].add(name_of(site))
        for case in matching.failing[:1]:  # the arguments of the pair are in the same order
            sides = (_parameters(trace) for trace in (case.original, case.port))
            for original, port in zip(*sides, strict=False):
                aliases[original.name].add(name_of(port))
        return aliases

    def of(self, port: SourceStatement, original: SourceStatement, result: int) -> list[Scene]:
        """Returns a scene for each case in which both statements ran.

        It is of the first pass at which the port lacks the original's value. `result` says which
        of the statement's values that is, where it sets several variables.
        """
        scenes = []
        for case, held in self._held.items():
            sites = [site for site in case.original.of if site.statement is original]
            sites = [site for site in sites if site.kind in (SiteKind.STORE, SiteKind.TEST)]
            passes = held[port.place.file, port.place.line]
            if result < len(sites) and passes:
                events = case.original.of[sites[result]][:_MOST_PASSES]
                event = next(
                    (e for e in events if self._tracing.matching.lacks(case, e)), events[0]
                )
                variables = _nearest(passes, event)
                scenes.append(Scene(case, event, variables, _parts_of(case, port), self._aliases))
        return scenes


def _parameters(trace: ValueTrace) -> list[ValueSite]:
    given = (event for event in trace.events if event.site.kind is SiteKind.PARAMETER)
    return [event.site for event in given if event.frame.caller is None]


def _nearest(passes: list[dict[str, Any]], event: Event) -> Variables:
    """Returns the pass of the port that holds most of what the original's statement read."""
    if len(passes) == 1:
        return passes[0]
    read = {_rough(source.value) for source in event.sources if source.value}
    scores = [
        (
            len(read & {_rough(n) for n in map(numbers_of, held.values()) if n}),
            -abs(k - event.ordinal),
        )
        for k, held in enumerate(passes)
    ]
    return passes[scores.index(max(scores))]


def _rough(value: Numbers) -> object:
    """Returns what equal values share, whatever their layout. Small whole numbers prove nothing."""
    return (value.array.size, f"{value.sums[0]:.6g}") if value.is_distinctive else None


def _parts_of(case: TracedTrial, statement: SourceStatement) -> dict[str, list[Any]]:
    return {
        site.name: [event.raw for event in events[:_MOST_PASSES]]
        for site, events in case.port.of.items()
        if site.statement is statement and site.kind is SiteKind.PART
    }


def _variables_at(
    tracing: Tracing, case: TracedTrial, lines: Collection[Line]
) -> dict[Line, list[dict[str, Any]]]:
    """Returns copies of the port's variables before each pass of these lines."""
    held: dict[Line, list[dict[str, Any]]] = collections.defaultdict(list)
    room = _ROOM

    def keep(frame: types.FrameType) -> None:
        nonlocal room
        line = frame.f_code.co_filename, frame.f_lineno
        is_comprehension = frame.f_code.co_name.endswith(("comp>", "expr>"))
        if line in lines and len(held[line]) < _MOST_PASSES and room > 0 and not is_comprehension:
            named = {k: v for k, v in frame.f_globals.items() if not k.startswith("__")}
            named = {**frame.f_locals, **named, **frame.f_locals}
            held[line].append(dict(pair for item in named.items() for pair in _values(*item, 2)))
            room -= sum(getattr(value, "size", 1) for value in held[line][-1].values())

    tracing.study.sandbox.watch(case.trial, keep)
    return held


def _values(code: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    """Yields a copy of a number, text or array, or of those in the fields of a dict or object."""
    if isinstance(value, _SCALARS):
        yield code, value
    elif isinstance(value, np.ndarray) or is_sparse(value):
        if value.size <= _LARGEST and value.dtype != object:
            yield code, value.copy()
    elif isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        if len(value) <= _LARGEST and all(isinstance(v, (*_SCALARS, np.ndarray)) for v in value):
            yield code, [v.copy() if isinstance(v, np.ndarray) else v for v in value]
    elif depth and not (callable(value) or isinstance(value, types.ModuleType)):
        for field, held in _fields(value)[:_MOST_FIELDS]:
            yield from _values(code + field, held, depth - 1)


def _fields(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, dict):
        return [(f"[{key!r}]", held) for key, held in value.items() if isinstance(key, str)]
    named = value._asdict() if isinstance(value, tuple) else getattr(value, "__dict__", {})  # type: ignore[attr-defined]
    return [(f".{name}", held) for name, held in named.items()]
