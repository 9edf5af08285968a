"""What one call computed, statement by statement, and which values fed which. In any language."""

import collections
import enum
import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tree_sitter import Node

from pyml.parity.core.location import Place
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.explain.locate.numbers import Numbers, numbers_of

MOST_PER_SITE = 300  # values kept of one site in one call
MOST_VALUES = 8000  # past which each site keeps only its first
MOST_ELEMENTS = 300_000  # of one value
MOST_BYTES = 48_000_000  # of one call

Path = tuple[str, ...]  # a variable and its fields
_WORD = re.compile(r"[A-Za-z_]\w*|\d+\.?\d*")
_SYNTAX = frozenset({"np", "numpy", "if", "elif", "elseif", "while", "for", "in", "range"})
_SYNTAX |= {"and", "or", "not", "return", "end", "self", "0", "1", "true", "false"}


class SiteKind(enum.Enum):
    ENTRY = enum.auto()
    PARAMETER = enum.auto()
    PART = enum.auto()  # an expression within a statement: evidence, but never blamed itself
    STORE = enum.auto()
    TEST = enum.auto()
    LOOP = enum.auto()  # the end of a loop, whose value is how many passes it made
    RESULT = enum.auto()
    EXIT = enum.auto()
    FAULT = enum.auto()  # the port raised here, or changed an argument


@dataclass(eq=False)
class SourceStatement:
    """A simple statement, or the head of a compound one."""

    place: Place
    function: "SourceStatement | None"  # the head of the function that holds it
    guards: tuple["SourceStatement", ...] = ()  # the branches and loops around it
    reads: tuple[Path, ...] = ()
    is_loop: bool = False
    is_function: bool = False
    controls: set[Path] = field(default_factory=set)  # what its body may assign
    jumps: bool = False  # its body may skip what follows it
    syntax: tuple[Parsed, Node] | None = None  # of a statement of the original

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(map(plain, _WORD.findall(self.place.text))) - _SYNTAX


@dataclass(eq=False)
class ValueSite:
    """A place where a value is recorded."""

    kind: SiteKind
    statement: SourceStatement
    name: str = ""  # as it is written
    reads: tuple[Path, ...] = ()
    writes: Path = ()
    is_partial: bool = False  # it sets some elements, and its value is the whole variable
    call: str = ""  # the function whose result it is
    arguments: tuple[str, ...] = ()  # of that call, as they are written, but for texts and options
    options: tuple[str, ...] = ()  # the values of its keywords
    starts_pass: bool = False  # of a loop


@dataclass(eq=False)
class TracedFrame:
    """One call of a function, with the event that last set each of its variables."""

    function: SourceStatement | None
    parent: "TracedFrame | None" = None
    # The last store to a field of each name, in any call: a callee may change its arguments.
    fields: dict[str, "Event"] = field(default_factory=dict)
    caller: SourceStatement | None = None
    writers: dict[str, dict[tuple[Path, object], "Event"]] = field(default_factory=dict)
    tests: dict[SourceStatement, "Event"] = field(default_factory=dict)
    passes: dict[SourceStatement, int] = field(default_factory=dict)
    parameters: list["Event"] = field(default_factory=list)
    returned: list["TracedFrame"] = field(default_factory=list)  # since its last event
    within: list["Event"] = field(default_factory=list)  # parts and calls of the current statement
    last: "Event | None" = None

    def sources(self, paths: Iterable[Path]) -> Iterator["Event"]:
        """Yields the events that gave these variables or fields the values that they have now."""
        for path in paths:
            frame: TracedFrame | None = self
            while frame and path[0] not in frame.writers:
                # A nested function reads the variables of the one that holds it.
                frame = frame.parent if frame.function and frame.function.function else None
            known = frame.writers[path[0]].items() if frame else ()
            found = [e for (at, _), e in known if at[: len(path)] == path[: len(at)]]
            stored = self.fields.get(path[1]) if len(path) > 1 and found else None
            if stored and stored.frame is not frame:
                later = [event for event in found if event.time > stored.time]
                # Another call's store stands, unless this call has since set the field's value.
                if all(event.raw is None for event in later):
                    found = [stored, *(e for e in later if e.site.kind is not SiteKind.PARAMETER)]
            yield from found


@dataclass(eq=False)
class Event:
    """One value that was recorded at a site, with the events that it was computed from."""

    site: ValueSite
    raw: Any
    frame: TracedFrame
    time: int
    ordinal: int  # among the events of its site
    sources: list["Event"]
    parts: list["Event"]
    passes: tuple[tuple[int, int], ...]

    @cached_property
    def value(self) -> Numbers | None:
        return numbers_of(self.raw)

    @property
    def statement(self) -> SourceStatement:
        """The one to blame for it.

        For a parameter, that is the statement that passed the argument.
        """
        passes_it = self.frame.caller if self.site.kind is SiteKind.PARAMETER else None
        return passes_it or self.site.statement

    def named(self, text: str) -> "Event | None":
        """Returns the event of a part of its statement, or of a variable that it read."""
        held = (*self.parts, *(source for source in self.sources if source.site.writes))
        found = next((event for event in held if event.site.name == text), None)
        is_bracketed = text.startswith("(") and text.endswith(")")
        return self.named(text[1:-1].strip()) if is_bracketed and not found else found


def value_of(event: Event | None) -> Numbers | None:
    return event.value if event else None


class ValueTrace:
    """The events of one call, in order, built from the (site, value) records of its probes."""

    def __init__(self, records: Iterable[tuple[ValueSite, Any]] = ()) -> None:
        self.events: list[Event] = []
        self.of: dict[ValueSite, list[Event]] = collections.defaultdict(list)
        self.loop_ends: dict[SourceStatement, list[Event]] = collections.defaultdict(list)
        frame = TracedFrame(None)
        for site, raw in records:
            if site.kind is SiteKind.ENTRY:
                frame = TracedFrame(site.statement, frame, frame.fields)
                continue
            statement = site.statement
            frame = _unwound(frame, statement if statement.is_function else statement.function)
            self._add(site, raw, frame)
            if site.kind is SiteKind.EXIT and frame.parent:
                frame.parent.returned.append(frame)
                frame = frame.parent

    def _add(self, site: ValueSite, raw: Any, frame: TracedFrame) -> None:
        """Appends an event, linked to the variables, calls and conditions that it depends on."""
        statement, last = site.statement, frame.last
        goes_on = last and last.site.statement is statement
        if not goes_on or (
            last and last.site.kind is not SiteKind.PART and site.kind is SiteKind.PART
        ):
            frame.within = []
        for callee in frame.returned:
            callee.caller = statement
            for parameter in callee.parameters:
                parameter.sources += frame.sources(statement.reads)
            frame.within += filter(None, [callee.last])
        frame.returned = []
        sources = [*frame.sources(site.reads)]
        parts: list[Event] = []
        if site.kind is not SiteKind.PART:
            parts = [event for event in frame.within if event.site.kind is SiteKind.PART]
            sources += (event for event in frame.within if event.site.kind is not SiteKind.PART)
            sources += (e for s, e in frame.tests.items() if s.jumps or s in statement.guards)
        if site.kind is SiteKind.LOOP:
            raw = frame.passes.pop(statement, 0)
        elif site.starts_pass and (site.kind is not SiteKind.TEST or raw):
            frame.passes[statement] = frame.passes.get(statement, 0) + 1
        loops = (s for s in statement.guards if s.is_loop)
        passes = tuple((s.place.line, frame.passes.get(s, 0)) for s in loops)
        event = Event(
            site, raw, frame, len(self.events), len(self.of[site]), sources, parts, passes
        )
        self.events.append(event)
        self.of[site].append(event)
        if site.kind is SiteKind.LOOP:
            self.loop_ends[statement].append(event)
        frame.last = event
        self._write(event, frame)

    @staticmethod
    def _write(event: Event, frame: TracedFrame) -> None:
        """Notes in the frame what this event set or decided, for later events to find as their
        sources.
        """
        site = event.site
        if site.kind is SiteKind.PART:
            frame.within.append(event)
        elif site.kind is SiteKind.PARAMETER:
            frame.parameters.append(event)
        elif site.kind in (SiteKind.TEST, SiteKind.LOOP):
            frame.tests[site.statement] = event
            # A branch that is not taken also decides what its variables hold.
            for path in site.statement.controls:
                frame.writers.setdefault(path[0], {})[path, site.statement] = event
        if path := site.writes:
            known = frame.writers.get(path[0], {}).items()
            kept = {key: writer for key, writer in known if key[0][: len(path)] != path}
            frame.writers[path[0]] = kept | {(path, None): event}
            if len(path) > 1 and site.kind is SiteKind.STORE:
                frame.fields[path[1]] = event


@functools.lru_cache(maxsize=8192)
def plain(name: str) -> str:
    """Returns a name as both languages would spell it: `nSteps` and `n_steps` both give
    `nsteps`.
    """
    return re.sub(r"[\W_]", "", name).lower() if name[:1].isalpha() else name.rstrip(".")


def _unwound(frame: TracedFrame, function: SourceStatement | None) -> TracedFrame:
    """Returns the innermost call of this function, closing those that an exception left
    unfinished.
    """
    found: TracedFrame | None = frame
    while found and found.function is not function:
        found = found.parent
    while found and frame is not found and frame.parent:
        frame.parent.returned.append(frame)
        frame = frame.parent
    return frame
