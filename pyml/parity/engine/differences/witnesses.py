"""Gives each difference a witness for the report. The worst few are shrunk and explained.

A study holds a witness with the failing and passing cases that explaining may use. A symptom is
what shrinking must keep: a difference's kind, its output and roughly its size.
"""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyml.parity.compare.judge import Judge, Ruling, Status
from pyml.parity.compare.signature import signature_of
from pyml.parity.core import steps
from pyml.parity.core.accepted import Condition, id_of
from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.model import (
    DEFAULT_CASES,
    Difference,
    Trial,
)
from pyml.parity.core.target import Target
from pyml.parity.core.values import count_elements, fingerprint
from pyml.parity.engine.differences.describe import judge_of
from pyml.parity.engine.differences.groups import Member
from pyml.parity.engine.differences.recheck import Recheck
from pyml.parity.engine.differences.traits import facts_of
from pyml.parity.engine.findings import Findings, Found
from pyml.parity.engine.phase import Check, Phase
from pyml.parity.engine.prepared import Prepared
from pyml.parity.engine.reproduce import counterexample
from pyml.parity.engine.shorten import shortest
from pyml.parity.engine.shrink import STEP, Symptom, shrink
from pyml.parity.explain import diagnose
from pyml.parity.explain.diagnose import Diagnosis
from pyml.parity.explain.study import Study
from pyml.parity.inputs import feeds
from pyml.parity.sides.bench import wrong_count

_MORE_STREAMS = 7
_STRATEGY_TRIES, _STRATEGY_WORK = 4000, 8_000_000  # of Hypothesis's shrinking: cases, operations
_MOST_EXPLAINED = 3
_MOST_EXAMINED = 5  # differences, of which some turn out to have the cause of an earlier one
_STEP = "explaining the difference"
_OTHERS = "explaining the other differences"


def _witness(check: Check, findings: Findings) -> Findings:
    """Returns the findings with every difference written out, and the worst ones explained."""
    first, *rest = findings.differences
    trials = _first_trials(check.ready, findings)
    _check_output_count(check.ready.judge, [first.ruling.trial, *trials])
    examiner = functools.partial(_Examiner, check, findings, trials, Recheck(check, findings))
    with steps.attempt(_STEP):
        first = examiner(first).explained([])
    if not first.counterexample:  # there was no time to do more than show it
        first = _written(check, first, first.ruling.trial)
    done = [first]
    for number, found in enumerate(rest, 1):
        found = _written(check, found, found.ruling.trial)
        leaders = [each for each in done if each.diagnosis and not each.follows]
        is_wanted = number < _MOST_EXAMINED and len(leaders) < _MOST_EXPLAINED
        if is_wanted and first.diagnosis and not check.ready.effort.is_slow:
            with steps.attempt(_OTHERS, share=0.4):
                found = examiner(found).explained(leaders)
        done.append(found)
    with steps.attempt(_OTHERS, share=0.5):
        done[1:1] = examiner(first).twin(done)
    with steps.attempt(_OTHERS, share=0.5):
        done += _met_in_shrinking(check, findings, done)
    regrouped = check.ready.bench.port.regrouped if first.signature.kind != "draws" else ""
    return replace(findings, differences=done).with_notes(*filter(None, [regrouped]))


WITNESS = Phase(_STEP, _witness)


def _met_in_shrinking(check: Check, findings: Findings, done: Sequence[Found]) -> list[Found]:
    """Returns the differences that no case of the search showed, but that a shrunk witness does."""
    assert findings.groups
    judge, met = check.ready.judge.knowing(findings.groups.is_known), []
    passing = [trial for trial in findings.searched.clear_cut if not trial.original.error]
    for leader in (found for found in done if found.study):
        if not (ruling := judge.settle(judge.rule([leader.ruling.trial]))):
            continue
        findings.groups.add(ruling)
        for difference in ruling.differences:
            signature = signature_of(difference)
            own = replace(ruling, differences=[difference])
            members = [Member(ruling.trial, difference, own)]
            found = Found(signature, own, members, passing, 1, Condition(), follows=leader.id)
            found = replace(
                found,
                id=id_of(check.pair.name, *signature, taken=[e.id for e in check.pair.accepted]),
                severity="small" if signature.is_small else "edge",
                source=leader.source,
            )
            if signature.of_any_size != leader.signature.of_any_size:
                met.append(_written(check, found, ruling.trial._replace(difference=difference)))
    return met


class _Examiner:
    """Shrinks and explains one difference, with a judge that sees no other."""

    def __init__(
        self,
        check: Check,
        findings: Findings,
        trials: Sequence[Trial],
        recheck: Recheck,
        found: Found,
    ) -> None:
        self._check, self._findings, self._found, self._trials = check, findings, found, trials
        self._recheck = recheck
        judge = judge_of(check.ready.judge, found.signature)
        if found.is_one_of_several:
            judge = _within(judge, found.condition)
        self._judge = judge.with_limit(found.ruling.limit)
        self._symptom = Symptom(found.ruling.differences[0])

    @functools.cached_property
    def _seen(self) -> list[Ruling]:
        return self._judge.rule(self._trials)

    def explained(self, leaders: Sequence[Found]) -> Found:
        """Returns the difference shrunk, and then explained unless a leader has the same cause."""
        check, found = self._check, self._found
        ruling = self._on_a_witness_of(leaders) or self._shrunk(found.ruling)
        study = self._study(ruling)
        found = _written(check, replace(found, ruling=ruling, study=study), study.witness)
        if not check.settings.experiments:
            steps.skip(_STEP, "Python hung or crashed at a first attempt")
            return found
        check.progress(_STEP)
        if leader := self._leader(study, leaders):
            return replace(found, follows=leader.id)
        return _diagnosed(found, diagnose.diagnose(self._study(ruling) if leaders else study))

    def twin(self, done: Sequence[Found]) -> list[Found]:
        """Returns a difference whose cases look like this one's, but go wrong at another line."""
        found = self._found
        if not (found.study and found.diagnosis and found.diagnosis.elsewhere):
            return []
        rulings = self._judge.screen([found.diagnosis.elsewhere[0].case])
        if not (ruling := self._judge.settle(rulings)):
            return []
        # Shrinking it, or studying its like, would lead back to the first.
        study = self._study(ruling)
        study = replace(study, failing=[study.witness])
        diagnosis = diagnose.diagnose(study, explains=False)
        lines = _lines(diagnosis)
        if not lines or any(lines & _lines(each.diagnosis) for each in done if each.diagnosis):
            return []
        twin = replace(found, ruling=ruling, id=id_of(found.id), twin=found.id, failing=1)
        twin = replace(twin, members=[Member(ruling.trial, study.difference, ruling)])
        return [_diagnosed(_written(self._check, twin, study.witness), diagnosis)]

    def _on_a_witness_of(self, leaders: Sequence[Found]) -> Ruling | None:
        """Returns the ruling on an earlier difference's witness, if that shows this one too."""
        rulings = self._judge.rule([leader.ruling.trial for leader in leaders])
        showing = [each for each in rulings if self._symptom.kept_in(self._judge.apparent(each))]
        return self._judge.settle(showing)

    def _leader(self, study: Study, leaders: Sequence[Found]) -> Found | None:
        """Returns an earlier difference whose edit cures this one, or that has the same line."""
        if not leaders or self._found.signature.is_small:
            return None
        for leader in leaders:
            if (
                leader.study
                and leader.diagnosis
                and leader.diagnosis.cures(leader.study, study.witness)
            ):
                return leader
        on_its_witness = [each for each in leaders if each.ruling.trial.case is study.witness.case]
        lines = _lines(diagnose.diagnose(study, explains=False)) if on_its_witness else set()
        return next(
            (e for e in on_its_witness if e.diagnosis and lines & _lines(e.diagnosis)), None
        )

    def _shrunk(self, found: Ruling) -> Ruling:
        """Returns a simpler case with the same symptom, by whichever means its inputs allow."""
        pair, ready, judge = self._check.pair, self._check.ready, self._judge
        self._check.progress(STEP)
        domain = ready.supply.domain(found.trial.case)
        with steps.attempt("shortening the sequence of calls", share=0.3):
            found = shortest(found, judge, domain)
        with steps.attempt(STEP, share=0.6):
            if domain:
                return shrink(judge, domain, found, self._seen, ready.effort)
            is_strategy = not isinstance(pair.inputs, str | None)
            if is_strategy and ready.reference.live and not ready.reference.draws:
                count = self._check.settings.cases or DEFAULT_CASES
                return _shrunk_by_hypothesis(pair.inputs, count, ready.seed, ready, judge, found)
            return _smallest_seen(judge, found, self._seen)
        return found

    def _study(self, found: Ruling) -> Study:
        """Returns what explaining has to go on: this witness, and the cases with its symptom."""
        check, ready, judge, like = self._check, self._check.ready, self._judge, self._symptom
        shown = like.shown_in(found.differences) or found.differences[0]
        witness = found.trial._replace(difference=shown)

        def labelled(rulings: Sequence[Ruling]) -> list[Trial]:
            return [r.trial._replace(difference=like.shown_in(judge.apparent(r))) for r in rulings]

        seen = [self._found.ruling, *self._seen]
        is_quick = ready.reference.live and not ready.effort.is_slow
        return Study(
            witness=witness,
            failing=[witness, *(trial for trial in labelled(seen) if trial.difference)],
            passing=[r.trial for r in seen if r.status is Status.AGREES and not r.known],
            inputs=ready.supply.spec.inputs if ready.supply.spec else None,
            original=_source_of(ready.files, check.target),
            try_cases=lambda cases: labelled(judge.screen(cases)) if cases and is_quick else [],
            passes=self._passes,
            recheck=functools.partial(
                self._recheck, replace(self._found, ruling=replace(found, trial=witness))
            ),
            bench=ready.bench,
            files=ready.files,
            effort=ready.effort,
        )

    def _passes(self, **declared: Any) -> bool:
        """Returns whether this difference goes, and no new one comes, in a run so declared."""
        others = {each.signature for each in self._findings.differences} - {self._found.signature}
        return self._check.agrees(replace(self._check.pair, **declared), frozenset(others))


def _within(judge: Judge, condition: Condition) -> Judge:
    """Returns a judge that also sets aside every case outside the condition."""

    def is_aside(trial: Trial, difference: Difference) -> bool:
        if judge.known and judge.known(trial, difference):
            return True
        return not facts_of(judge.bench.names, trial.case).meets(condition)

    return judge.knowing(is_aside)


def _source_of(files: Sequence[Parsed], target: Target) -> Source:
    """Returns the code of the original's files that are in use, joined into one source."""
    in_use = [target.files[parsed.file] for parsed in files if parsed.file]
    sources = in_use or target.files.values() or [target.source]
    return Source("\n".join(source.code for source in sources))


def _written(check: Check, found: Found, witness: Trial) -> Found:
    """Returns the difference with this witness, written out for the report."""
    witness = witness._replace(difference=witness.difference or found.ruling.differences[0])
    if any(found.condition):  # a term that its simplest case breaks held only by chance
        facts = facts_of(check.ready.bench.names, witness.case)
        where, unless = found.condition
        kept = tuple(filter(facts.has, where)), tuple(t for t in unless if not facts.has(t))
        found = replace(found, condition=Condition(*kept))
    written = replace(
        counterexample(check.pair, check.ready.subject, check.ready.bench, witness),
        source=found.source,
        id=found.id,
        severity=found.severity,
        failing=found.failing,
        real=found.real,
        when=str(found.condition),
    )
    return replace(found, ruling=replace(found.ruling, trial=witness), counterexample=written)


def _diagnosed(found: Found, diagnosis: Diagnosis) -> Found:
    """Returns the difference with the location and the explanations of this diagnosis."""
    assert found.counterexample
    written = replace(found.counterexample, location=diagnosis.location)
    explanations = diagnosis.explanations
    return replace(found, counterexample=written, explanations=explanations, diagnosis=diagnosis)


def _lines(diagnosis: Diagnosis) -> set[tuple[str, int]]:
    """Returns the line of the port at which a difference was located, or the candidates for it."""
    at = diagnosis.location
    return {(p.file, p.line) for p in ([at.port] if at.port else at.candidates)} if at else set()


def _first_trials(ready: Prepared, findings: Findings) -> list[Trial]:
    """Returns the first cases of the search, with more streams if there is only one input."""
    trials = list(findings.searched.first)
    if ready.reference.live and ready.reference.draws and len(trials) == 1:
        more = [trials[0].case._replace(stream=n + 1, draws=None) for n in range(_MORE_STREAMS)]
        with steps.attempt(_STEP, share=0.25):
            trials += ready.bench.run(more)
    return trials


def _check_output_count(judge: Judge, trials: Sequence[Trial]) -> None:
    """Raises if the port seems to return several outputs where the original has one.

    A tuple may stand for a vector or a cell, so that shows only when it never fits.
    """
    roots = list({output.root for output in judge.outputs if not output.channel})
    answered = [trial for trial in trials if not (trial.original.error or trial.port.error)]
    is_tuple = len(roots) == 1 and answered and type(answered[0].port.values[0]) is tuple
    if is_tuple and all(map(_is_misfit_tuple, judge.rule(answered))):
        raise ParityError(wrong_count(len(answered[0].port.values[0]), roots))


def _is_misfit_tuple(ruling: Ruling) -> bool:
    """Returns whether the port gave a tuple whose shape or type does not fit the one output."""
    original, returned = ruling.trial.original.values[0], ruling.trial.port.values[0]
    is_cell = isinstance(original, np.ndarray) and original.dtype == object
    misfit = any(difference.kind in ("shape", "type") for difference in ruling.differences)
    return type(returned) is tuple and misfit and not is_cell


def _smallest_seen(judge: Judge, found: Ruling, seen: Sequence[Ruling]) -> Ruling:
    """Returns the smallest case already run that has the same symptom.

    This is all the shrinking there is for cases that cannot be edited, as a recording's cannot.
    """

    def size(ruling: Ruling) -> int:
        return count_elements(ruling.trial.case.values)

    symptom = Symptom(found.differences[0])
    alike = (r for r in seen if size(r) < size(found) and symptom.shown_in(judge.apparent(r)))
    return judge.settle(sorted(alike, key=size)[:8]) or found


def _shrunk_by_hypothesis(
    strategy: Any, count: int, seed: int, ready: Prepared, judge: Judge, found: Ruling
) -> Ruling:
    """Returns the smallest case with this symptom in a user's strategy, which only Hypothesis can
    find.
    """
    from pyml.parity.inputs.generate.strategies import smallest_example

    keys = [fingerprint(case.values) for case in ready.supply.feed.first]
    failing = fingerprint(found.trial.case.values)
    if failing not in keys:
        return found
    known: dict[Any, Ruling | None] = dict.fromkeys(keys[: keys.index(failing)])
    known[failing] = found
    symptom = Symptom(found.differences[0])
    most = len(known) + min(_STRATEGY_TRIES, ready.effort.affordable(_STRATEGY_WORK))

    def differs(arguments: tuple[Any, ...]) -> bool:
        case = feeds.case_of(arguments)
        key = fingerprint(case.values)
        if key not in known:
            ruling = judge.settle(judge.screen([case])) if len(known) < most else None
            known[key] = ruling if ruling and symptom.shown_in(ruling.differences) else None
        return known[key] is not None

    with steps.attempt(STEP):
        if smallest := smallest_example(strategy, count, seed, differs):
            return known[fingerprint(feeds.case_of(smallest).values)] or found
    return found
