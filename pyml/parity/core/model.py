"""The records that flow through a check: a pair, its cases, their outcomes, the result."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from pyml.parity.core.accepted import Accepted, Draft, Signature
from pyml.parity.core.coverage import Coverage

if TYPE_CHECKING:  # the command line starts Octave before it pays for NumPy
    from pyml.parity.core.location import Location
    from pyml.parity.core.proposals import Proposal
    from pyml.parity.core.steps import Skipped
    from pyml.parity.core.values import Array, Value

Verdict = Literal["agree", "differ", "inconclusive", "error"]
Severity = Literal["major", "edge", "small"]  # the worst first

DEFAULT_CASES = 1000
DEFAULT_TIMEOUT = 30.0
SUBTLE = 1e-5  # a gap below this share of the answer may be only rounding
_SHORTEST_TIMED = 1e-3  # seconds; below this on both sides, a ratio only compares overheads
_NOTHING: Mapping[str, Any] = {}
_Record = TypeVar("_Record", bound=tuple[Any, ...])

Dialect = Literal["octave", "matlab"]  # whose answer counts, where the two part
DIALECTS = ("octave", "matlab")
UNKNOWN = "[pyml:unknown]"  # ends the error of a call whose answer only MATLAB could tell

Progress = Callable[[str], None]  # told what a check is doing


def new_seed() -> int:
    return random.SystemRandom().randrange(1_000_000)


@dataclass(frozen=True)
class Pair:
    """An original, its port and what to feed them, as the user declared it."""

    name: str
    original: str
    port: str | Callable[..., Any]
    inputs: Any = None  # a spec, a Hypothesis strategy of argument tuples, or None to infer
    outputs: str | None = None
    folder: Path = Path()  # where relative paths start
    path: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    setup: str = ""
    examples: Sequence[Sequence[Any]] | str = ()  # argument tuples, or a .mat file of them
    compare: str | Callable[[Any, Any], Any] | None = None
    expect: Literal["agree", "differ"] = "agree"
    errors: Literal["compare", "ignore"] = "compare"  # those that the original's own code raises
    conventions: tuple[tuple[str, str], ...] = ()  # names, and what the port makes of them
    arguments: tuple[tuple[str, str], ...] = ()  # a name, and the rest of its statement in a spec
    config: Path | None = None  # the parity.toml that declares it
    accepted: tuple[Accepted, ...] = ()
    dialect: Dialect = "octave"
    is_dialect_asked: bool = False  # by an option, against what its parity.toml says

    def adopting(self, line: Proposal) -> Pair:
        """Returns the pair as it would be declared with this line."""
        if line.is_convention:
            return replace(self, conventions=(*self.conventions, (line.key, line.text)))
        setting: dict[str, Any] = {line.key: line.text}
        return replace(self, **setting)

    def in_dialect(self, dialect: Dialect | None) -> Pair:
        """Returns the pair under the dialect that an option asks for, if it asks for one."""
        if dialect is None or dialect == self.dialect:
            return self
        return replace(self, dialect=dialect, is_dialect_asked=True)


@dataclass(frozen=True)
class Settings:
    """How hard to look. With `cases` unset, a slow original runs fewer than the default."""

    cases: int | None = None
    seed: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    recall: bool = False  # try the witness of an earlier run first
    replay: bool = False
    pictures: bool = False  # keep both sides' figures for a report
    explain: bool = True  # shrink and explain a difference, and not only find it
    every: bool = True  # go on past the first difference
    known: frozenset[Signature] = frozenset()  # differences to pass over, when advice is tested
    experiments: bool = True  # in explaining it, run changed copies of the port
    explore: bool = True  # measure branches, steer and try large sizes after the search
    cover: float | None = None  # the share of each side's branches, in percent, that a pass needs
    budget: float | None = None  # seconds for the whole of a pair
    tracks: bool = False  # find out which files the verdict rests on
    reuses: bool = False  # share the original's answers with its last check and its next
    hands_over: bool = False  # give the result its witnesses as cases, to be kept or run again

    @property
    def seconds(self) -> float:
        """By default, room for six calls that just miss the time-out, for each 1,000 cases."""
        thousands = max(1, (self.cases or 0) / DEFAULT_CASES)
        return self.budget or 6 * max(self.timeout, DEFAULT_TIMEOUT) * thousands


class Uses(NamedTuple):
    """What a verdict rests on, beside the pair's declaration."""

    files: frozenset[Path] = frozenset()  # read, run, or looked for in vain
    listed: frozenset[Path] = frozenset()  # folders whose names were read
    searched: frozenset[Path] = frozenset()  # folders in which new code could hide what was run
    functions: frozenset[str] = frozenset()  # the user's functions that the original may call


def many(kind: type[_Record], *columns: Iterable[Any]) -> Iterator[_Record]:
    """Named tuples from a column for each of their first fields, at half the cost of calls."""
    fields: Any = kind
    rest = (itertools.repeat(fields._field_defaults[n]) for n in fields._fields[len(columns) :])
    return map(tuple.__new__, itertools.repeat(kind), zip(*columns, *rest, strict=False))


class Form(NamedTuple):
    """How one Octave value is handed to the port, and how it may be nudged.

    An integer, an index and a count all reach the port as int; only an integer is ever nudged.
    """

    layout: Literal["natural", "scalar", "vector", "array", "dict", "list", "tuple", "object"] = (
        "natural"
    )
    role: Literal["unknown", "real", "integer", "index", "count", "fixed"] = "unknown"
    low: float = float("-inf")
    high: float = float("inf")
    ascending: bool = False
    ints: tuple[float, ...] = ()  # values of a fixed scalar that the port gets as int
    parts: tuple[tuple[str, Form], ...] = ()  # of a dict, list or tuple
    keyword: str = ""  # its name, if Octave gets it as a name and a value, and Python as a keyword


class Sample(NamedTuple):
    """The part of a case that may be edited: its named sizes, and its arrays.

    From a spec, there is one array for each variable, before any `let`. In a variation of a real
    call, there is one for each array or text of that call that may change.
    """

    sizes: Mapping[str, int]
    arrays: tuple[Array, ...]
    families: tuple[str, ...] = ()  # the kind of values that each array was drawn with
    domain: Any = None  # the `CallDomain` of the real call that it varies; None if from a spec
    places: Mapping[str, Sequence[int]] = _NOTHING  # of that call, which it holds along each size

    def with_arrays(self, arrays: Iterable[Array]) -> Sample:
        """Returns the sample with other arrays of the same shapes, which belong to no family."""
        return Sample(self.sizes, tuple(arrays), (), self.domain, self.places)


class Draw(NamedTuple):
    """One call of a random function in Octave, with the values it gave."""

    kind: str  # rand, randn, randi or randperm
    values: Array  # as Octave returned them: double, at least 2-D, 1-based
    bounds: tuple[int, int] = (0, 0)  # randi: its closed range; randperm: (1, n)


class Case(NamedTuple):
    """One input. `values` are Octave's; `forms` turn them into the port's arguments."""

    values: tuple[Value, ...]
    forms: tuple[Form, ...]
    stream: int = 0  # seeds Octave's random functions
    sample: Sample | None = None
    draws: tuple[Draw, ...] | None = None  # once known, played back in place of the stream
    source: Literal["generated", "real", "varied", "widened", "borrowed"] = "generated"
    asked: int | None = None  # how many outputs a real call asked for
    globals: Mapping[str, Value] = _NOTHING  # as a real call found them

    @property
    def key(self) -> int:
        """A number that two cases share only if the original is asked the same in both."""
        from pyml.parity.core.values import fingerprint

        return hash((fingerprint((self.values, dict(self.globals))), self.stream, self.asked))


class Frame(NamedTuple):
    """A call under way in one of the user's files, or in an anonymous function."""

    file: str
    function: str
    line: int
    column: int


class Outcome(NamedTuple):
    """What one side did with one case: one value for each output, or an error."""

    values: tuple[Any, ...] = ()
    error: str = ""
    draws: tuple[Draw, ...] = ()
    misdrawn: str = ""  # how the port's random draws departed from Octave's
    changed: int | None = None  # which argument the port changed
    overflowed: bool = False
    channels: Mapping[str, Any] = _NOTHING  # what else was watched
    stack: tuple[Frame, ...] = ()  # of the original's error, innermost first
    deliberate: bool = False  # the side's own code raised that error
    unwritten: str = ""  # the port's function that raised NotImplementedError

    def with_channels(self, seen: Mapping[str, Any], compared: Sequence[str]) -> Outcome:
        more = [] if self.error else [seen[name] for name in compared]
        return self._replace(values=(*self.values, *more), channels=seen)

    @property
    def divergences(self) -> list[Divergent]:
        """The places at which this call got MATLAB's answer in place of another from Octave."""
        return sorted(self.channels.get("matlab", ()))

    def having_met(self, places: Iterable[Divergent]) -> Outcome:
        """Returns it with these as its `divergences`."""
        met = tuple(places)
        return self._replace(channels={**self.channels, "matlab": met}) if met else self


@dataclass(frozen=True)
class Difference:
    """The first or worst place, in one part of an answer, where two outcomes differ."""

    kind: Literal["value", "shape", "type", "raised", "unraised", "mutated", "draws", "custom"]
    output: int = 0
    where: str = ""  # as Octave would index it: r.bus{2}(3,1)
    detail: str = ""
    original: Any = None
    port: Any = None
    gap: float | None = None
    allowed: float | None = None
    count: int = 0  # elements that differ
    total: int = 0
    part: str = ""  # the output or field, without subscripts: r.bus
    size: float = 0.0  # the largest magnitude in the original's array, beside which `gap` is seen


class Trial(NamedTuple):
    """A case that both sides ran. `difference` is None where they agree."""

    case: Case
    original: Outcome
    port: Outcome
    difference: Difference | None = None


class Divergent(NamedTuple):
    """A place in the original at which MATLAB's documented answer is not Octave's."""

    name: str  # in core/matlab/divergences.toml
    file: str  # empty for an original that has none
    line: int


def in_words(places: Sequence[Divergent]) -> str:
    """Returns where these places are, such as "at f.m:3 (mean-empty)"."""
    lines = dict.fromkeys(f"{Path(place.file).name}:{place.line}" for place in places if place.file)
    names = ", ".join(dict.fromkeys(place.name for place in places))
    return f"at {', '.join(lines)} ({names})" if lines else f"in the original ({names})"


@dataclass(frozen=True)
class Explanation:
    cause: str
    evidence: str
    remedy: str
    diff: str = ""  # of an edit of the port that removes the difference
    proposal: str = ""  # outputs under which it was seen to go, if the fault may be nobody's


@dataclass(frozen=True)
class Counterexample:
    """The smallest input found on which the two sides differ, ready to show."""

    args: tuple[Any, ...]  # as the port receives them
    inputs: dict[str, str]  # name -> Octave literal
    numbers: int
    difference: Difference
    octave: str  # each side's answer for the output that differs
    python: str
    octave_code: str
    python_code: str
    source: str = "generated"  # of the case that it was shrunk from
    location: Location | None = None
    others: tuple[OtherFailure, ...] = ()  # the pair's further differences, the worst first
    id: str = ""
    severity: Severity = "major"
    failing: int = 1  # how many of the compared cases show it
    real: int = 0  # and how many of those are real calls
    when: str = ""  # what they share
    follows: str = ""  # the id of a difference that has the same cause


class OtherFailure(NamedTuple):
    counterexample: Counterexample
    explanations: list[Explanation]


class WitnessCase(NamedTuple):
    """A witness as it can be run again: with its forms, its draws and its globals."""

    id: str  # of its difference
    case: Case
    names: tuple[str, ...]  # of the arguments
    drawn_from: str  # the spec that decided its forms, or a word for what else did
    not_kept: str = ""  # why it is not to be stored with the project


class Timing(NamedTuple):
    """Each side's best time for the largest real call."""

    original_seconds: float
    port_seconds: float


class Loosened(NamedTuple):
    """What a pair's declaration keeps from being held to the rounding rule."""

    ignored: tuple[str, ...] = ()  # outputs and fields, and anything else that is not compared
    tolerant: tuple[str, ...] = ()  # outputs with a tolerance, or with the user's own comparison


@dataclass
class Evidence:
    """What a verdict rests on."""

    compared: int = 0
    real: int = 0  # of those, the project's own calls
    unanswered: int = 0  # and those on which a difference left no values to compare
    both_raised: int = 0  # the original's own code raised, and so did the port
    rejected: int = 0
    rejection: str = ""  # an input that the original refused, and why
    accepted_by_port: str = ""  # one such input that the port took
    nonfinite: int = 0
    ill_conditioned: int = 0  # cases in which rounding decides most of an output
    excused: int = 0  # ill-conditioned elements, in any case
    undecided: int = 0
    whole_domain: bool = False
    families: dict[str, int] = field(default_factory=dict)
    largest_gap: float = 0.0  # the gap that came nearest to its allowance
    allowed: float = 0.0
    gaps: list[tuple[float, float]] = field(default_factory=list)  # a sample of (gap, allowed)

    @property
    def tried(self) -> int:
        answered = self.compared + self.both_raised
        return answered + self.rejected + self.nonfinite + self.ill_conditioned + self.undecided


@dataclass(frozen=True)
class Result:
    name: str
    verdict: Verdict = "error"
    reason: str = ""  # why it is an error or inconclusive
    seed: int = 0
    octave: str = ""
    seconds: float = 0.0
    original: str = ""
    port: str = ""
    inputs: str = ""
    outputs: str = ""
    inferred: bool = False
    real_calls: int = 0
    expect: Literal["agree", "differ"] = "agree"
    evidence: Evidence = field(default_factory=Evidence)
    counterexample: Counterexample | None = None
    explanations: list[Explanation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)  # steps that were cut short
    divergences: list[Divergent] = field(default_factory=list)
    rerun: str = ""
    original_source: str = ""
    port_source: str = ""
    pictures: dict[str, list[bytes]] = field(default_factory=dict)  # "octave", "python" -> PNGs
    coverage: Coverage = field(default_factory=Coverage)
    port_defined_at: tuple[str, int] | None = None
    uses: Uses = Uses()  # noqa: RUF009
    accepted: tuple[Accepted, ...] = ()  # those of the pair's that were seen
    proposals: tuple[Proposal, ...] = ()
    held: tuple[str, ...] = ()  # what no case varied, where the inputs come from real calls
    stand_ins: tuple[str, ...] = ()  # the functions that pyml supplied
    drafts: tuple[Draft, ...] = field(default=(), repr=False)  # all that `pyml accept` could write
    loosened: Loosened = Loosened()  # noqa: RUF009
    witnesses: tuple[WitnessCase, ...] = field(default=(), repr=False)  # if they were asked for
    timing: Timing | None = None
    is_waived: bool = False  # it has no verdict on its values, and that was accepted
    unchanged: bool = False  # it is the result of an earlier run, and nothing has changed since
    report: str = field(default="", repr=False)  # as text, set by `check`

    def __str__(self) -> str:
        return self.report or repr(self)

    @property
    def cases(self) -> int:
        return self.evidence.compared

    @property
    def slowdown(self) -> float | None:
        """The port's time over the original's; None if they were not timed, or are both quick."""
        if self.timing is None or max(self.timing) < _SHORTEST_TIMED:
            return None
        return self.timing.port_seconds / max(self.timing.original_seconds, 1e-6)

    @property
    def causes(self) -> list[str]:
        return list(dict.fromkeys(explanation.cause for explanation in self.explanations))

    @property
    def differences(self) -> list[OtherFailure]:
        """Each difference that has not been accepted, with its explanations, the worst first."""
        first = self.counterexample
        return [OtherFailure(first, self.explanations), *first.others] if first else []

    @property
    def id(self) -> str:
        """What `pyml accept` calls this pair's lack of a verdict; empty if it takes no such id."""
        return next((d.entry.id for d in self.drafts if d.entry.is_unchecked), "")

    @property
    def status(self) -> int:
        """The exit status that this pair alone would give."""
        if self.is_waived:
            return 0
        if self.verdict == "error":
            return 2
        if self.verdict == "inconclusive":
            return 3
        return int(self.verdict != self.expect)


def exit_status(results: Sequence[Result]) -> int:
    statuses = {result.status for result in results}
    return next((status for status in (2, 1, 3) if status in statuses), 0)
