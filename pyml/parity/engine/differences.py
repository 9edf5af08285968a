"""What follows a difference: see where else it shows, shrink it, explain it, write it out.

A difference's symptom is its kind, its output and roughly its size. A study holds the witness with
the failing and passing cases that explaining may use.
"""

import collections
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyml.parity.compare.judge import Judge, Ruling, Status
from pyml.parity.core import steps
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
from pyml.parity.engine.findings import Findings, Found
from pyml.parity.engine.phase import Check, Phase, Skip
from pyml.parity.engine.prepared import Prepared
from pyml.parity.engine.reproduce import counterexample
from pyml.parity.engine.shorten import shortest
from pyml.parity.engine.shrink import STEP, Symptom, shrink
from pyml.parity.explain import diagnose
from pyml.parity.explain.answers import is_whole
from pyml.parity.explain.diagnose import Diagnosis
from pyml.parity.explain.study import Study
from pyml.parity.inputs import feeds
from pyml.parity.sides.bench import wrong_count

_MORE_CASES = 120
_MORE_STREAMS = 7
_MORE_WORK = 400_000  # operations
_MORE_BYTES = 8e6
_STRATEGY_TRIES, _STRATEGY_WORK = 4000, 8_000_000  # of Hypothesis's shrinking: cases, operations
_MOST_FAILURES = 3
_MOST_EXAMINED = 4


def _shorten(check: Check, findings: Findings) -> Findings:
    """Leaves out the calls that the witness does not need, if it is a sequence of calls."""
    first = findings.differences[0]
    domain = check.ready.supply.domain(first.ruling.trial.case)
    return findings.with_first(
        replace(first, ruling=shortest(first.ruling, _judge(check, findings), domain))
    )


def _find_alike(check: Check, findings: Findings) -> Findings:
    """Runs more cases, and turns to a commoner difference if the first was only an edge of it."""
    ready, judge, first = check.ready, _judge(check, findings), findings.differences[0]
    seen: list[Ruling] = []
    ruling = first.ruling
    with steps.attempt(FIND_ALIKE.name, share=0.25):
        seen = _more_cases(ready, judge)
    _check_output_count(judge, [ruling, *seen])
    if ready.supply.spec and first.source != "real":
        with steps.attempt(FIND_ALIKE.name, share=0.25):
            ruling = _commonest(judge, ruling, seen)
    return replace(findings, seen=[ruling, *seen]).with_first(replace(first, ruling=ruling))


def _shrink(check: Check, findings: Findings) -> Findings:
    first = findings.differences[0]
    return findings.with_first(replace(first, ruling=_shrunk(check, findings, first.ruling)))


def _explain(check: Check, findings: Findings) -> Findings:
    """Writes out the witness, and adds where and why the sides part on it."""
    first, bench = findings.differences[0], check.ready.bench
    study = _study(check, findings, first.ruling, Symptom(findings.seen[0].differences[0]))
    first = _written(check, first, study)
    shown, *also = first.ruling.differences
    if names := [bench.outputs[difference.output].name for difference in also]:
        findings = findings.with_notes(f"Also different on this input: {', '.join(names)}.")
    if bench.port.regrouped and shown.kind != "draws":
        findings = findings.with_notes(bench.port.regrouped)
    if not check.settings.experiments:
        steps.skip(EXPLAIN.name, "Python hung or crashed at a first attempt")
        return findings.with_first(first)
    return findings.with_first(_diagnosed(first, diagnose.diagnose(study)))


def _find_others(check: Check, findings: Findings) -> Findings | Skip:
    """Adds the differences that are not the first one in another guise."""
    first, judge = findings.differences[0], _judge(check, findings)
    if not (first.study and first.diagnosis):
        return Skip("the first difference was not explained")
    with steps.attempt(FIND_OTHERS.name, share=0.9):
        elsewhere = [trial.case for trial in first.diagnosis.elsewhere]
        alike = judge.screen(elsewhere) if elsewhere else []
        unlike = _unlike(judge, findings.seen, first.study.difference)[:_MOST_EXAMINED]
        for ruling, is_alike in [(r, False) for r in unlike] + [(r, True) for r in alike[:1]]:
            if len(findings.differences) < _MOST_FAILURES:
                other = _further_difference(check, findings, ruling, is_alike)
                findings = replace(findings, differences=[*findings.differences, *other])
    return findings


SHORTEN = Phase("shortening the sequence of calls", _shorten, share=0.3)
FIND_ALIKE = Phase("finding where else the difference shows", _find_alike)
SHRINK = Phase(STEP, _shrink, share=0.6)
EXPLAIN = Phase("explaining the difference", _explain)
FIND_OTHERS = Phase("looking for other differences", _find_others)


def _judge(check: Check, findings: Findings) -> Judge:
    """Returns a judge that holds every case to the limit that ruled the first difference."""
    return check.ready.judge.with_limit(findings.differences[0].limit)


def _shrunk(check: Check, findings: Findings, found: Ruling) -> Ruling:
    """Returns a simpler case with the same symptom, by whichever means its kind of input allows."""
    pair, ready, judge = check.pair, check.ready, _judge(check, findings)
    if domain := ready.supply.domain(found.trial.case):
        return shrink(judge, domain, found, findings.seen[1:], ready.effort)
    is_strategy = not isinstance(pair.inputs, str | None)
    if is_strategy and ready.reference.live and not ready.reference.draws:
        count = check.settings.cases or DEFAULT_CASES
        return _shrunk_by_hypothesis(pair.inputs, count, ready.seed, ready, judge, found)
    return _smallest_seen(judge, found, findings.seen[1:])


def _study(check: Check, findings: Findings, found: Ruling, like: Symptom) -> Study:
    """Returns what explaining has to go on: this witness, and the cases with its symptom."""
    ready, judge = check.ready, _judge(check, findings)
    shown = like.shown_in(found.differences) or found.differences[0]
    witness = found.trial._replace(difference=shown)

    def labelled(rulings: Sequence[Ruling]) -> list[Trial]:
        return [r.trial._replace(difference=like.shown_in(judge.apparent(r))) for r in rulings]

    earlier = findings.differences[0].study
    instruments = ready.reference.instruments
    files = earlier.files if earlier else instruments.files_in_use() if instruments else []
    is_quick = ready.reference.live and not ready.effort.is_slow
    return Study(
        witness=witness,
        failing=[witness, *(trial for trial in labelled(findings.seen) if trial.difference)],
        passing=[ruling.trial for ruling in findings.seen if ruling.status is Status.AGREES],
        inputs=ready.supply.spec.inputs if ready.supply.spec else None,
        original=earlier.original if earlier else _source_of(files, check.target),
        try_cases=lambda cases: labelled(judge.screen(cases)) if cases and is_quick else [],
        passes=lambda **declared: check.agrees(replace(check.pair, **declared), findings.seed),
        bench=ready.bench,
        files=files,
        effort=ready.effort,
    )


def _source_of(files: Sequence[Parsed], target: Target) -> Source:
    """Returns the code of the original's files that are in use, joined into one source."""
    in_use = [target.files[parsed.file] for parsed in files if parsed.file]
    sources = in_use or target.files.values() or [target.source]
    return Source("\n".join(source.code for source in sources))


def _written(check: Check, found: Found, study: Study) -> Found:
    """Returns the difference with its witness written out for the report."""
    written = counterexample(check.pair, check.ready.subject, check.ready.bench, study.witness)
    return replace(
        found,
        ruling=replace(found.ruling, trial=study.witness),
        counterexample=replace(written, source=found.source),
        study=study,
    )


def _diagnosed(found: Found, diagnosis: Diagnosis) -> Found:
    """Returns the difference with the location and the explanations of this diagnosis."""
    assert found.counterexample
    written = replace(found.counterexample, location=diagnosis.location)
    explanations = diagnosis.explanations
    return replace(found, counterexample=written, explanations=explanations, diagnosis=diagnosis)


def _further_difference(
    check: Check, findings: Findings, ruling: Ruling, is_alike: bool
) -> list[Found]:
    """Returns this case as a further difference, or nothing if it is one of those known.

    `is_alike` says that it has the first one's symptom, but went wrong at another line. The cheap
    tests come first, and shrinking last.
    """
    known = [(f.study, f.diagnosis) for f in findings.differences if f.study and f.diagnosis]

    def is_new(study: Study, diagnosis: Diagnosis) -> bool:
        return all(_are_distinct(each, (study, diagnosis)) for each in known)

    is_cured = any(study.is_cured(ruling.trial) for study, _ in known)
    if is_cured or not _judge(check, findings).settle([ruling]):
        return []
    found = Found(ruling, ruling.trial.case.source, ruling.limit)
    if is_alike:  # shrinking it, or studying its like, would lead back to the first
        study = _study(check, findings, ruling, Symptom(ruling.differences[0]))
        study = replace(study, failing=[study.witness])
    else:
        kinds = {_kind(study.difference) for study, _ in known}
        fresh = [difference for difference in ruling.differences if _kind(difference) not in kinds]
        if not fresh:
            return []
        ruling, symptom = replace(ruling, differences=fresh), Symptom(fresh[0])
        study = _study(check, findings, ruling, symptom)
        if not is_new(study, diagnose.diagnose(study, explains=False)):
            return []
        study = _study(check, findings, _shrunk(check, findings, ruling), symptom)
    if not is_new(study, diagnosis := diagnose.diagnose(study)):
        return []
    found = _diagnosed(_written(check, found, study), diagnosis)
    # Its study has one case. Many a wrong edit cures one answer that is a flag or a count.
    is_thin = is_alike and all(is_whole(answers.original) for answers in study.answers)
    return [replace(found, explanations=()) if is_thin else found]


def _unlike(judge: Judge, seen: Sequence[Ruling], first: Difference) -> list[Ruling]:
    """Returns a case for each other kind of gross difference, with the crashes first."""
    found: dict[object, Ruling] = {}
    for ruling in seen:
        for difference in judge.apparent(ruling):
            if _kind(difference) != _kind(first) and not Symptom(difference).is_subtle:
                found.setdefault(_kind(difference), ruling)
    return sorted(found.values(), key=lambda ruling: not ruling.trial.port.error)


def _kind(difference: Difference) -> tuple[object, ...]:
    """Returns what tells kinds of difference apart: how they differ, in which output, with what
    error.
    """
    raised = difference.detail.partition(":")[0] if difference.kind == "raised" else ""
    return difference.kind, difference.output, raised


def _are_distinct(*failures: tuple[Study, Diagnosis]) -> bool:
    """Whether two failures are located at different lines.

    Where one has no location, only a crash is told from a wrong answer.
    """
    one, other = (
        {(p.file, p.line) for p in ([at.port] if at.port else at.candidates)} if at else set()
        for at in (diagnosis.location for _, diagnosis in failures)
    )
    if one and other:
        return not one & other
    return len({bool(study.witness.port.error) for study, _ in failures}) > 1


def _more_cases(ready: Prepared, judge: Judge) -> list[Ruling]:
    """Returns the rulings on as many of the check's first cases as are cheap to run."""
    reference, supply = ready.reference, ready.supply
    cases = supply.first if ready.scope.real_calls else supply.feed.first
    if reference.live and reference.draws and len(cases) == 1:  # other streams are other cases
        cases = [*cases, *(cases[0]._replace(stream=n + 1) for n in range(_MORE_STREAMS))]
    room = min(
        _MORE_CASES, ready.effort.affordable(_MORE_WORK), _MORE_BYTES // reference.bytes_per_case
    )
    return judge.screen(cases[: int(room)])


def _commonest(judge: Judge, found: Ruling, seen: Sequence[Ruling]) -> Ruling:
    """Returns a case of a much commoner symptom than the one found, if there is one.

    The first difference met may be an edge case, such as one row, of a port that is wrong all over.
    """
    groups = collections.defaultdict(list)
    for ruling in seen:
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
    """Whether one of the case's arguments is empty."""
    return not all(map(count_elements, ruling.trial.case.values))


def _check_output_count(judge: Judge, rulings: Sequence[Ruling]) -> None:
    """Raises if the port seems to return several outputs where the original has one.

    A tuple may stand for a vector or a cell, so that shows only when it never fits.
    """
    roots = list({output.root for output in judge.outputs if not output.channel})
    answered = [r for r in rulings if not (r.trial.original.error or r.trial.port.error)]
    if len(roots) == 1 and answered and all(map(_is_misfit_tuple, answered)):
        raise ParityError(wrong_count(len(answered[0].trial.port.values[0]), roots))


def _is_misfit_tuple(ruling: Ruling) -> bool:
    """Whether the port returned a tuple whose shape or type does not fit the original's
    one output.
    """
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

    with steps.attempt(SHRINK.name):
        if smallest := smallest_example(strategy, count, seed, differs):
            return known[fingerprint(feeds.case_of(smallest).values)] or found
    return found
