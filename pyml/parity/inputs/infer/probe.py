"""Runs probes, which are made-up inputs drawn from a plan. A plan is a spec in the making.

Only whether a side answers is looked at, never whether the sides agree. A probe that hangs or
crashes Octave is a stall.
"""

import contextlib
import enum
import functools
import time
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.core.errors import ParityError, Stalled, log_tolerated
from pyml.parity.core.model import Case, Form, Outcome
from pyml.parity.core.spec import parse_inputs
from pyml.parity.core.spec.syntax import SpecError
from pyml.parity.core.values import Value, flatten
from pyml.parity.inputs import feeds
from pyml.parity.inputs.generate.assemble import Assembler
from pyml.parity.inputs.generate.sampler import Hints, Sampler
from pyml.parity.inputs.infer.plan import InputPlan
from pyml.parity.sides.port import Loaded, Port
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Channel, OctaveChannel, Request

_SECONDS_PER_CALL = 3.0
_PORT_SECONDS_PER_CALL = 5.0
_MOST_STALLS = 5
_MOST_PROBES = 6000
_MOST_SECONDS = 120.0
_PROBES_PER_BATCH = 100
_LOST_WITH_A_STALL = 3  # probes in a row that count as stalled, as neighbours are much alike
_DRAWS_PER_SCORE = 3
_IMPOSSIBLE = Case((), ())  # stands for a probe that cannot be drawn
_SEARCHES = frozenset({"find", "regexp", "strfind", "intersect", "setdiff"})  # may find nothing


class Health(enum.IntEnum):
    """How good the original's answer to a probe is, from worst to best."""

    REFUSED = 0
    VOID = 1  # answered with nothing, NaN or Inf
    COMPLEX = 2  # answered with complex values, though no input was complex
    SOUND = 3  # answered with finite, real values


class ProbeAnswer(NamedTuple):
    """A probe, with what the original did with it."""

    health: Health
    case: Case
    outcome: Outcome


class _Broadcasts(OctaveChannel):
    """Counts how often Octave expands an operand in a call, as it does for a row plus a column."""

    name = "broadcasts"
    careful = True

    def read(self, raw: Value) -> int:
        return int(raw.item())


class Prober:
    def __init__(self, original: LiveReference, loaded: Loaded, request: Request) -> None:
        self.request = replace(request, probe=_SECONDS_PER_CALL)
        self.original = original
        self._port = Port(loaded, _PORT_SECONDS_PER_CALL)
        self._options: Collection[str] = ()
        self.stalls = self._count = 0
        self._is_sweep = False
        self._began = time.monotonic()
        self._refusals: dict[Hashable, Outcome] = {}  # until one probe is answered
        self._has_answered = False
        self.refusal = ""  # why the original refused the likeliest plan
        self._drawn = functools.cache(self._draw)  # most probes differ in one slot

    @property
    def gave_up(self) -> bool:
        """Whether a limit has been passed. Inference then fails, so time never shapes a spec."""
        is_late = time.monotonic() > self._began + _MOST_SECONDS
        return is_late or self.stalls >= _MOST_STALLS or self._count > _MOST_PROBES

    def expect(self, names: Sequence[str], options: Collection[str]) -> None:
        """Sets the names of the arguments in the probes to come, and which of them are options."""
        self.request, self._options = replace(self.request, names=names), options

    def check_for_obstacle(self) -> None:
        """Raises if nothing was answered, and a probe met something that Octave cannot run."""
        for refusal in () if self._has_answered else self._refusals.values():
            if obstacle := self.original.obstacle_behind(refusal, only_outcome=True):
                raise obstacle

    def ask(self, plans: Sequence[InputPlan], may_be_empty: bool = False) -> list[ProbeAnswer]:
        """Returns the answer to one probe of each plan. With `may_be_empty`, [] is a sound one."""
        self._count += len(plans)
        return self.answers([self._case(plan, 0) for plan in plans], may_be_empty)

    @contextlib.contextmanager
    def sweep(self) -> Iterator[None]:
        """Within this, a probe that does not finish stands for all that follow it in its batch."""
        self._is_sweep = True
        try:
            yield
        finally:
            self._is_sweep = False

    @contextlib.contextmanager
    def watching(self, channel: Channel) -> Iterator[None]:
        """Within this, every probe is also run with this channel, which may edit the original.

        Inference uses it to run the same probes on a copy in which each Inf and NaN is finite.
        """
        usual, self.request = self.request, self.request.watching(channel)
        try:
            yield
        finally:
            self.request = usual

    def soundness(self, plans: Sequence[InputPlan]) -> list[int]:
        """Returns for each plan the total health of a few probes. An empty answer is sound."""
        repeats = _DRAWS_PER_SCORE
        cases = [self._case(plan, n) for plan in plans for n in range(repeats)]
        answers = self.answers(cases, may_be_empty=True)
        starts = range(0, len(answers), repeats)
        return [sum(a.health for a in answers[start : start + repeats]) for start in starts]

    def _case(self, plan: InputPlan, variant: int) -> Case:
        """Returns one probe of a plan, or `_IMPOSSIBLE`. Each `variant` gives other values."""
        if self.gave_up:
            return _IMPOSSIBLE
        values: dict[str, Any] = {}
        forms: dict[str, Any] = {}
        for place, (slot, spec) in enumerate(plan.pinned(variant)):
            *structs, name = slot.split(".")
            holders = values, forms
            for struct in structs:
                holders = holders[0].setdefault(struct, {}), holders[1].setdefault(struct, {})
            if not (drawn := self._drawn(spec, place, variant)):
                return _IMPOSSIBLE
            form = drawn.forms[0]._replace(keyword=slot * (slot in self._options))
            holders[0][name], holders[1][name] = drawn.values[0], form
        return Case(tuple(values.values()), tuple(map(_nested, forms.values())), variant)

    def _draw(self, spec: str, *seeds: int) -> Case | None:
        """Returns an ordinary case of a spec, or None if the sizes tried leave a range empty."""
        try:
            inputs = parse_inputs(spec)
        except SpecError:
            return None
        ordinary = np.zeros((len(inputs.variables), 1), int)
        samples = Sampler(inputs).fill(feeds.generator(*seeds), {}, ordinary)
        return next(iter(Assembler(inputs, self.original.derive).cases(samples, [0])), None)

    def answers(self, cases: Sequence[Case], may_be_empty: bool = False) -> list[ProbeAnswer]:
        """Returns the answer to each of these probes, and remembers why the first were refused."""
        drawn = [case for case in cases if case is not _IMPOSSIBLE]
        starts = range(0, len(drawn), _PROBES_PER_BATCH)
        ran = (
            outcome for at in starts for outcome in self._run(drawn[at : at + _PROBES_PER_BATCH])
        )
        outcomes = [
            Outcome(error="no such input") if c is _IMPOSSIBLE else next(ran) for c in cases
        ]
        self._has_answered |= not all(outcome.error for outcome in outcomes)
        self._refusals |= {(o.error[:40], o.stack): o for o in outcomes if not self._has_answered}
        self.refusal = self.refusal or next((o.error for o in outcomes[:1]), "")
        searches = may_be_empty or not _SEARCHES.isdisjoint(self.original.target.source.words)
        return [
            ProbeAnswer(_health(c, o, searches), c, o) for c, o in zip(cases, outcomes, strict=True)
        ]

    def _run(self, cases: Sequence[Case]) -> list[Outcome]:
        """Returns an outcome for each probe, with an error for those at a stall.

        Each stall costs a new Octave, so the probes just after one are not tried.
        """
        stalled = Outcome(error="it did not finish")
        if not cases or self.gave_up:
            return [stalled] * len(cases)
        try:
            return self.outcomes(cases)
        except Stalled as stall:
            self.stalls += 1
            lost = len(
                cases[stall.place : None if self._is_sweep else stall.place + _LOST_WITH_A_STALL]
            )
            before, after = cases[: stall.place], cases[stall.place + lost :]
            return [*self._run(before), *[stalled] * lost, *self._run(after)]

    def outcomes(self, probes: Sequence[Case]) -> list[Outcome]:
        """Returns what the original does with each probe. Raises `Stalled` at one that hangs.

        Every probe reaches Octave through here, so the prober of a class overrides only this step.
        """
        return self.original.run(probes, self.request)

    def cases_run(self, answer: ProbeAnswer) -> list[Case]:
        """Returns the cases, with Octave's draws, that an accepted probe was run as.

        That is the probe itself for a function, and several sequences of calls for a class.
        """
        return [answer.case._replace(draws=answer.outcome.draws)]

    @property
    def case_names(self) -> Sequence[str]:
        """The names of the values in a case of `cases_run`."""
        return self.request.names

    def port_error(self, answer: ProbeAnswer) -> str:
        """Returns what the port raises on a probe that the original accepted, or nothing."""
        request = Request(self.case_names, plots=self.original.plots)
        try:
            outcomes = self._port.run(self.cases_run(answer), request)
        except ParityError as problem:
            return str(problem)
        return next((outcome.error for outcome in outcomes if outcome.error), "")

    def broadcasts(self, answers: Sequence[ProbeAnswer]) -> list[int]:
        """Returns for each accepted probe how often Octave silently expands an operand."""
        groups = list(map(self.cases_run, answers))
        cases = [case for group in groups for case in group]
        try:
            outcomes = iter(self.original.run(cases, self.request.watching(_Broadcasts())))
        except Stalled:
            log_tolerated()
            return [0] * len(answers)
        return [sum(next(outcomes).channels[_Broadcasts.name] for _ in group) for group in groups]


def sample(
    spec: str, count: int, original: LiveReference, hints: Hints | None = None
) -> list[Case]:
    """Returns some of a spec's own cases, the same on every run, or none if it gives none."""
    try:
        inputs = parse_inputs(spec)
        samples = Sampler(inputs, hints).block(feeds.generator(0), count)
        return Assembler(inputs, original.derive).cases(samples, range(len(samples)))
    except ParityError:
        log_tolerated()
        return []


def _health(case: Case, outcome: Outcome, may_be_empty: bool) -> Health:
    """Returns how good the original's answer to a probe is, by which plans are compared."""
    if outcome.error:
        return Health.REFUSED
    arrays = flatten(outcome.values).arrays
    empty = bool(arrays) and not any(array.size for array in arrays)
    if (empty and not may_be_empty) or not all(np.isfinite(array).all() for array in arrays):
        return Health.VOID
    if any(map(np.iscomplexobj, arrays)) and not any(
        map(np.iscomplexobj, flatten(case.values).arrays)
    ):
        return Health.COMPLEX
    return Health.SOUND


def _nested(form: Any) -> Form:
    """Returns the form of a struct, from nested dicts of the forms of its fields."""
    if isinstance(form, Form):
        return form
    return Form("dict", parts=tuple((name, _nested(part)) for name, part in form.items()))
