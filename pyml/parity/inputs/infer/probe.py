"""Plans tried on the two sides. Only whether a side answers is looked at, never their agreement."""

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
from pyml.parity.core.spec import Derivation, parse_inputs
from pyml.parity.core.spec.syntax import SpecError
from pyml.parity.core.values import flatten
from pyml.parity.inputs import feeds
from pyml.parity.inputs.generate.assemble import Assembler
from pyml.parity.inputs.generate.sampler import Hints, Sampler
from pyml.parity.inputs.infer.plan import Plan
from pyml.parity.sides.port import Port
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Channel, Request

_PATIENCE = 3.0  # seconds for one call
_MOST_STALLS = 5
_MOST_PROBES = 6000
_MOST_SECONDS = 120.0
_BATCH = 100
_IMPOSSIBLE = Case((), ())
_SEARCHES = frozenset({"find", "regexp", "strfind", "intersect", "setdiff"})  # may find nothing
_WARNING = "warning('{}', 'Octave:language-extension');"


class Health(enum.IntEnum):
    REFUSED = 0
    VOID = 1  # answered with nothing, NaN or Inf
    COMPLEX = 2  # though no input was
    SOUND = 3


class Answer(NamedTuple):
    health: Health
    case: Case
    outcome: Outcome


class Prober:
    def __init__(self, original: LiveReference, port: Port, request: Request) -> None:
        self.request = request
        self.original = original
        self._port = port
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
        """Time never shapes a spec: past its limit, inference fails."""
        is_late = time.monotonic() > self._began + _MOST_SECONDS
        return is_late or self.stalls >= _MOST_STALLS or self._count > _MOST_PROBES

    def expect(self, names: Sequence[str], options: Collection[str]) -> None:
        self.request, self._options = replace(self.request, names=names), options

    def check_for_obstacle(self) -> None:
        """Raise if nothing was answered, and a probe met something that Octave cannot run."""
        for refusal in () if self._has_answered else self._refusals.values():
            if obstacle := self.original.obstacle_behind(refusal, only_outcome=True):
                raise obstacle

    def ask(self, plans: Sequence[Plan], may_be_empty: bool = False) -> list[Answer]:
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
        usual, self.request = self.request, self.request.watching(channel)
        try:
            yield
        finally:
            self.request = usual

    def soundness(self, plans: Sequence[Plan], repeats: int = 3) -> list[int]:
        """The total health of a few draws from each plan. To find nothing is no ill health."""
        cases = [self._case(plan, n) for plan in plans for n in range(repeats)]
        answers = self.answers(cases, may_be_empty=True)
        starts = range(0, len(answers), repeats)
        return [sum(a.health for a in answers[start : start + repeats]) for start in starts]

    def _case(self, plan: Plan, variant: int) -> Case:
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
        """None where a size that is being tried leaves a range empty."""
        try:
            inputs = parse_inputs(spec)
        except SpecError:
            return None
        ordinary = np.zeros((len(inputs.variables), 1), int)
        samples = Sampler(inputs).fill(feeds.generator(*seeds), {}, ordinary)
        return next(iter(Assembler(inputs, self.original.derive).cases(samples, [0])), None)

    def answers(self, cases: Sequence[Case], may_be_empty: bool = False) -> list[Answer]:
        drawn = [case for case in cases if case is not _IMPOSSIBLE]
        starts = range(0, len(drawn), _BATCH)
        ran = (outcome for at in starts for outcome in self._run(drawn[at : at + _BATCH]))
        outcomes = [
            Outcome(error="no such input") if c is _IMPOSSIBLE else next(ran) for c in cases
        ]
        self._has_answered |= not all(outcome.error for outcome in outcomes)
        self._refusals |= {(o.error[:40], o.stack): o for o in outcomes if not self._has_answered}
        self.refusal = self.refusal or next((o.error for o in outcomes[:1]), "")
        searches = may_be_empty or not _SEARCHES.isdisjoint(self.original.target.source.words)
        return [Answer(_health(c, o, searches), c, o) for c, o in zip(cases, outcomes, strict=True)]

    def _run(self, cases: Sequence[Case]) -> list[Outcome]:
        stalled = Outcome(error="it did not finish")
        if not cases or self.gave_up:
            return [stalled] * len(cases)
        try:
            return self.original.run(cases, replace(self.request, probe=_PATIENCE))
        except Stalled as stall:
            # Its neighbours are much like it, and each stall costs a new Octave.
            self.stalls += 1
            lost = len(cases[stall.place : None if self._is_sweep else stall.place + 3])
            before, after = cases[: stall.place], cases[stall.place + lost :]
            return [*self._run(before), *[stalled] * lost, *self._run(after)]

    def port_error(self, answer: Answer) -> str:
        request = Request(self.request.names, plots=self.original.plots)
        try:
            (outcome,) = self._port.run([answer.case._replace(draws=answer.outcome.draws)], request)
        except ParityError as problem:
            return str(problem)
        return outcome.error

    def broadcasts(self, answers: Sequence[Answer]) -> list[int]:
        """How often Octave silently expands an operand, which it can be made to warn of."""
        original = self.original
        if original.target.is_script or original.plots or not original.gives or not answers:
            return [0] * len(answers)
        code = original.code
        count = sum(not form.keyword for form in answers[0].case.forms)
        names = [f"pyml_{place}" for place in range(count)]
        call = f"{_WARNING.format('on')} {{pyml_f({', '.join(names)})}}; {_WARNING.format('off')}"
        listed = ", ".join(names)
        warned = (
            f'numel(strfind(evalc("{call}", "{_WARNING.format("off")}"), "automatic broadcast"))'
        )
        handle = "pyml_handle('{}')".format(code.replace("'", "''"))
        step = Derivation("pyml_count", f"feval(@(pyml_f, {listed}) {warned}, {handle}, {listed})")
        rows = [answer.case.values[:count] for answer in answers]
        try:
            counted = original.derive([step], names, rows, [0] * len(rows), [step.name])
        except ParityError:
            log_tolerated()
            return [0] * len(answers)
        return [int(row[0].item()) if row else 0 for row in counted]


def sample(
    spec: str, count: int, original: LiveReference, hints: Hints | None = None
) -> list[Case]:
    """Some of a spec's own cases, the same on every run."""
    try:
        inputs = parse_inputs(spec)
        samples = Sampler(inputs, hints).block(feeds.generator(0), count)
        return Assembler(inputs, original.derive).cases(samples, range(len(samples)))
    except ParityError:
        log_tolerated()
        return []


def _health(case: Case, outcome: Outcome, may_be_empty: bool) -> Health:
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
    if isinstance(form, Form):
        return form
    return Form("dict", parts=tuple((name, _nested(part)) for name, part in form.items()))
