"""What follows a difference: see where else it shows, shrink it, explain it, write it out."""

import collections
import contextlib
import functools
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyml.parity.compare.judge import SLOW, Judge, Ruling, Status
from pyml.parity.core import budget
from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.model import (
    DEFAULT_CASES,
    Counterexample,
    Difference,
    Explanation,
    OtherFailure,
    Pair,
    Settings,
    Trial,
)
from pyml.parity.core.target import Target
from pyml.parity.core.values import count_elements, fingerprint
from pyml.parity.engine.prepare import Prepared
from pyml.parity.engine.reproduce import counterexample
from pyml.parity.engine.shrink import SECONDS, Symptom, shrink
from pyml.parity.explain import diagnose
from pyml.parity.explain.answers import is_whole
from pyml.parity.explain.diagnose import Diagnosis
from pyml.parity.explain.study import Study
from pyml.parity.inputs import feeds
from pyml.parity.sides.bench import wrong_count

_SURVEY_CASES = 120
_SURVEY_STREAMS = 7
_SURVEY_SECONDS = 1.0
_SURVEY_BYTES = 8e6
_STRATEGY_SECONDS = 20
_MOST_FAILURES = 3
_MOST_EXAMINED = 4

Agrees = Callable[[Pair], bool]


@dataclass(frozen=True)
class Failure:
    witness: Trial
    counterexample: Counterexample
    explanations: list[Explanation]
    notes: Sequence[str]
    further: Sequence[Trial] = ()  # the witnesses of the other failures


def investigate(
    pair: Pair, target: Target, ready: Prepared, found: Ruling, settings: Settings, agrees: Agrees
) -> Failure:
    """`agrees` runs a whole check of the pair with another declaration, to test advice."""
    judge = ready.judge
    survey: list[Ruling] = []
    with budget.share(0.25):
        survey = _survey(ready, judge)
    _check_output_count(judge, [found, *survey])
    source = found.trial.case.source
    with budget.share(0.25):
        found = _commonest(judge, found, survey) if ready.sampler and source != "real" else found
    inquiry = _Inquiry(pair, target, ready, settings, agrees, [found, *survey])
    smallest = found
    with budget.share(0.5):
        smallest = inquiry.shrunk(found)
    study = inquiry.study(smallest, Symptom(found.differences[0]))
    written = counterexample(pair, target, ready.bench, study.witness)
    notes = []
    if others := [judge.outputs[difference.output].name for difference in smallest.differences[1:]]:
        notes.append(f"Also different on this input: {', '.join(others)}.")
    if ready.bench.port.regrouped and smallest.differences[0].kind != "draws":
        notes.append(ready.bench.port.regrouped)
    if not settings.experiments:
        notes.append("Python hung or crashed at a first attempt, so no experiment was made.")
        return Failure(study.witness, replace(written, source=source), [], notes)
    diagnosis = diagnose.diagnose(study)
    further: list[tuple[Trial, OtherFailure]] = []
    # Another fault must not hide this difference.
    with budget.share(0.9), contextlib.suppress(ParityError):
        further.extend(inquiry.others(study, diagnosis))
    also = tuple(failure for _, failure in further)
    written = replace(written, source=source, location=diagnosis.location, others=also)
    witnesses = [trial for trial, _ in further]
    return Failure(study.witness, written, diagnosis.explanations, notes, witnesses)


@dataclass(frozen=True)
class _Inquiry:
    pair: Pair
    target: Target
    ready: Prepared
    settings: Settings
    agrees: Agrees
    seen: Sequence[Ruling]

    def shrunk(self, found: Ruling) -> Ruling:
        pair, ready, judge = self.pair, self.ready, self.ready.judge
        if domain := ready.domain(found.trial.case):
            return shrink(judge, domain, found, self.seen[1:], min(SECONDS, budget.left() / 2))
        if ready.original and not isinstance(pair.inputs, str | None) and not ready.original.draws:
            count = self.settings.cases or DEFAULT_CASES
            return _shrunk_by_hypothesis(pair.inputs, count, ready.seed, ready, judge, found)
        return _smallest_seen(judge, found, self.seen[1:])

    def study(self, found: Ruling, symptom: Symptom | None = None) -> Study:
        ready, judge = self.ready, self.ready.judge
        like = symptom or Symptom(found.differences[0])
        witness = found.trial._replace(
            difference=like.shown_in(found.differences) or found.differences[0]
        )

        def labelled(rulings: Sequence[Ruling]) -> list[Trial]:
            return [r.trial._replace(difference=like.shown_in(judge.apparent(r))) for r in rulings]

        is_quick = ready.original and ready.bench.reference.seconds_per_case <= SLOW
        return Study(
            witness=witness,
            failing=[witness, *(trial for trial in labelled(self.seen) if trial.difference)],
            passing=[ruling.trial for ruling in self.seen if ruling.status is Status.AGREES],
            inputs=ready.sampler.inputs if ready.sampler else None,
            original=self._source,
            try_cases=lambda cases: labelled(judge.screen(cases)) if cases and is_quick else [],
            passes=lambda **declared: self.agrees(replace(self.pair, **declared)),
            bench=ready.bench,
            files=self._files_in_use,
        )

    @functools.cached_property
    def _files_in_use(self) -> list[Parsed]:
        return self.ready.original.files_in_use() if self.ready.original else []

    @functools.cached_property
    def _source(self) -> Source:
        known = self.target.files
        in_use = [known[parsed.file] for parsed in self._files_in_use if parsed.file]
        sources = in_use or known.values() or [self.target.source]
        return Source("\n".join(source.code for source in sources))

    def others(self, first: Study, diagnosis: Diagnosis) -> Iterator[tuple[Trial, OtherFailure]]:
        """Failures that are not the first one in another guise."""
        judge, known = self.ready.judge, [(first, diagnosis)]
        alike = judge.screen([t.case for t in diagnosis.elsewhere]) if diagnosis.elsewhere else []
        candidates = [(ruling, False) for ruling in self._unlike(first)[:_MOST_EXAMINED]]
        for ruling, is_alike in candidates + [(ruling, True) for ruling in alike[:1]]:
            study = self._study_if_new(ruling, is_alike, known)
            found = diagnose.diagnose(study) if study else None
            if study and found and all(_are_distinct(each, (study, found)) for each in known):
                known.append((study, found))
                written = counterexample(self.pair, self.target, self.ready.bench, study.witness)
                written = replace(written, source=ruling.trial.case.source, location=found.location)
                # Among flags and counts, many an edit mends a lone case.
                is_thin = is_alike and all(is_whole(a.original) for a in study.answers)
                yield study.witness, OtherFailure(written, [] if is_thin else found.explanations)
            if len(known) == _MOST_FAILURES:
                return

    def _study_if_new(
        self, ruling: Ruling, is_alike: bool, known: Sequence[tuple[Study, Diagnosis]]
    ) -> Study | None:
        """The cheap tests come first, and shrinking last."""
        is_cured = any(study.is_cured(ruling.trial) for study, _ in known)
        if is_cured or not self.ready.judge.settle([ruling]):
            return None
        if is_alike:  # shrinking it, or studying its like, would lead back to the first
            study = self.study(ruling)
            return replace(study, failing=[study.witness])
        kinds = {_kind(study.difference) for study, _ in known}
        fresh = [difference for difference in ruling.differences if _kind(difference) not in kinds]
        if not fresh:
            return None
        ruling = replace(ruling, differences=fresh)
        study = self.study(ruling)
        located = diagnose.diagnose(study, explains=False)
        if not all(_are_distinct(each, (study, located)) for each in known):
            return None
        return self.study(self.shrunk(ruling), Symptom(fresh[0]))

    def _unlike(self, first: Study) -> list[Ruling]:
        """For each other kind of gross difference, a case that shows it. Crashes come first."""
        found: dict[object, Ruling] = {}
        for ruling in self.seen:
            for difference in self.ready.judge.apparent(ruling):
                is_other = _kind(difference) != _kind(first.difference)
                if is_other and not Symptom(difference).is_subtle:
                    found.setdefault(_kind(difference), ruling)
        return sorted(found.values(), key=lambda ruling: not ruling.trial.port.error)


def _kind(difference: Difference) -> tuple[object, ...]:
    raised = difference.detail.partition(":")[0] if difference.kind == "raised" else ""
    return difference.kind, difference.output, raised


def _are_distinct(*failures: tuple[Study, Diagnosis]) -> bool:
    """By their places. With none to go on, only a crash is told from a wrong answer."""
    one, other = (
        {(p.file, p.line) for p in ([at.port] if at.port else at.candidates)} if at else set()
        for at in (diagnosis.location for _, diagnosis in failures)
    )
    if one and other:
        return not one & other
    return len({bool(study.witness.port.error) for study, _ in failures}) > 1


def _survey(ready: Prepared, judge: Judge) -> list[Ruling]:
    reference = ready.bench.reference
    room = min(
        _SURVEY_CASES,
        _SURVEY_SECONDS / max(reference.seconds_per_case, 1e-6),
        _SURVEY_BYTES / reference.bytes_per_case,
    )
    cases = ready.feed.first
    if ready.real_calls:
        cases = [*ready.examples, *cases]
    if ready.original and reference.draws and len(cases) == 1:  # other streams are other cases
        cases = [*cases, *(cases[0]._replace(stream=n + 1) for n in range(_SURVEY_STREAMS))]
    try:
        return judge.screen(cases[: int(room)])
    except ParityError:  # another fault must not hide this difference
        return []


def _commonest(judge: Judge, found: Ruling, survey: Sequence[Ruling]) -> Ruling:
    """The first difference met may be an edge case, such as one row, of a port wrong all over."""
    groups = collections.defaultdict(list)
    for ruling in survey:
        if shown := judge.apparent(ruling):
            groups[Symptom(shown[0]).traits, _has_empty(ruling)].append(ruling)
    own = len(groups[Symptom(found.differences[0]).traits, _has_empty(found)])
    others = [
        group
        for group in groups.values()
        if len(group) > (own if _has_empty(found) else 3 * max(own, 1))
    ]
    for group in sorted(others, key=len, reverse=True):
        symptom = Symptom(judge.apparent(group[0])[0])
        if not symptom.is_subtle and (confirmed := judge.settle(group[:1])):
            return confirmed
    return found


def _has_empty(ruling: Ruling) -> bool:
    return not all(map(count_elements, ruling.trial.case.values))


def _check_output_count(judge: Judge, rulings: Sequence[Ruling]) -> None:
    """A tuple may stand for a vector or a cell. One that never fits is several outputs."""
    roots = list({output.root for output in judge.outputs if not output.channel})
    answered = [r for r in rulings if not (r.trial.original.error or r.trial.port.error)]
    if len(roots) == 1 and answered and all(map(_is_misfit_tuple, answered)):
        raise ParityError(wrong_count(len(answered[0].trial.port.values[0]), roots))


def _is_misfit_tuple(ruling: Ruling) -> bool:
    original, returned = ruling.trial.original.values[0], ruling.trial.port.values[0]
    is_cell = isinstance(original, np.ndarray) and original.dtype == object
    misfit = any(difference.kind in ("shape", "type") for difference in ruling.differences)
    return type(returned) is tuple and misfit and not is_cell


def _smallest_seen(judge: Judge, found: Ruling, survey: Sequence[Ruling]) -> Ruling:
    """For cases that cannot be edited: examples, or those of a recording."""

    def size(ruling: Ruling) -> int:
        return count_elements(ruling.trial.case.values)

    symptom = Symptom(found.differences[0])
    alike = (r for r in survey if size(r) < size(found) and symptom.shown_in(judge.apparent(r)))
    return judge.settle(sorted(alike, key=size)[:8]) or found


def _shrunk_by_hypothesis(
    strategy: Any, count: int, seed: int, ready: Prepared, judge: Judge, found: Ruling
) -> Ruling:
    """Only Hypothesis knows how to stay inside a user's strategy."""
    from pyml.parity.inputs.generate.strategies import smallest_example

    keys = [fingerprint(case.values) for case in ready.feed.first]
    failing = fingerprint(found.trial.case.values)
    if failing not in keys:
        return found
    known: dict[Any, Ruling | None] = dict.fromkeys(keys[: keys.index(failing)])
    known[failing] = found
    symptom = Symptom(found.differences[0])
    deadline = time.monotonic() + _STRATEGY_SECONDS

    def differs(arguments: tuple[Any, ...]) -> bool:
        case = feeds.case_of(arguments)
        key = fingerprint(case.values)
        if key not in known:
            ruling = judge.settle(judge.screen([case])) if time.monotonic() < deadline else None
            known[key] = ruling if ruling and symptom.shown_in(ruling.differences) else None
        return known[key] is not None

    with contextlib.suppress(ParityError):
        if smallest := smallest_example(strategy, count, seed, differs):
            return known[fingerprint(feeds.case_of(smallest).values)] or found
    return found
