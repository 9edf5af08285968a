"""Turns the groups of failing cases into differences, each with an id, a severity and a witness."""

import collections
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from pyml.parity.compare.judge import WITHOUT_ANSWER, Judge, Ruling, Status
from pyml.parity.compare.signature import relative_gap, signature_of
from pyml.parity.core import steps
from pyml.parity.core.accepted import Condition, Signature, id_of
from pyml.parity.core.model import Difference, Severity, Trial
from pyml.parity.engine.differences import conditions
from pyml.parity.engine.differences.groups import CaseGroup, Groups, Member
from pyml.parity.engine.differences.severity import Grader
from pyml.parity.engine.differences.traits import Facts, facts_of
from pyml.parity.engine.findings import Findings, Found
from pyml.parity.engine.phase import Check, Phase, Skip

OFFSET_MARGIN = 10  # gaps within this factor of a small difference's usual one are that difference
_TAIL = 0.25  # small gaps in fewer than this share of a gross difference's cases are its tail
_FAR_BELOW = 100  # a witness whose gap is this much less than the usual one would mislead
_FIRST_ROUND = 3  # presumed cases that are probed
_CALLS_TO_CONFIRM = 100  # of the original, for one case
_CALLS_TO_NUDGE = 12
_WORK = 3_000_000  # operations, for confirming or for nudging the cases of all the groups
_STEP = "telling the differences apart"


def _describe(check: Check, findings: Findings) -> Findings | Skip:
    """Adds the differences in order: gross before small, and those of real calls first."""
    if not (findings.groups and findings.groups.open):
        return Skip("no case differs")
    differences = list(_Describer(check, findings, findings.groups).differences())
    differences.sort(
        key=lambda found: (
            get_args(Severity).index(found.severity),
            not found.real,
            -found.failing,
            found.ruling.differences[0].output,
        )
    )
    return replace(findings, differences=differences)


DESCRIBE = Phase(_STEP, _describe)


class _Describer:
    def __init__(self, check: Check, findings: Findings, groups: Groups) -> None:
        self._check, self._groups = check, groups
        self._trials = [t for t in findings.searched.clear_cut if not t.original.error]
        self._facts: dict[int, Facts] = {}
        self._ids = {entry.id for entry in groups.accepted.entries}
        self._work = _WORK / len(groups.open)

    def differences(self) -> Iterator[Found]:
        """Yields a difference for each kind of case in each group."""
        open_groups = {}
        for signature, group in self._groups.open.items():
            with steps.attempt(_STEP, share=0.1):
                self._drop_rounding(signature, group)
            if any(member.ruling for member in group.members):
                open_groups[signature] = group
        failing = {id(m.trial): m.trial for g in open_groups.values() for m in g.members}
        compared = [*({id(trial): trial for trial in self._trials} | failing).values()]
        grader = Grader(compared, self._facts_of, self._check.ready.has_guessed_inputs)
        folded = _with_tails_folded(open_groups)
        for signature, group in folded.items():
            passing = _passing(signature, folded, compared)
            kinds = self._kinds(group.members, passing)
            for condition in kinds:
                members = [m for m in group.members if self._meets(m.trial, condition)]
                found = Found(
                    signature,
                    next(m.ruling for m in group.members if m.ruling),
                    members=members,
                    passing=[trial for trial in passing if self._meets(trial, condition)],
                    failing=round(len(members) * group.count / len(group.members)),
                    condition=condition,
                    is_one_of_several=len(kinds) > 1,
                )
                if graded := self._graded(found, grader, is_universal=not passing):
                    yield replace(graded, id=self._new_id(found, condition is not kinds[-1]))

    def _facts_of(self, trial: Trial) -> Facts:
        if id(trial) not in self._facts:
            self._facts[id(trial)] = facts_of(self._check.ready.bench.names, trial.case)
        return self._facts[id(trial)]

    def _meets(self, trial: Trial, condition: Condition) -> bool:
        return not any(condition) or self._facts_of(trial).meets(condition)

    def _kinds(self, members: Sequence[Member], passing: Sequence[Trial]) -> list[Condition]:
        if len(members) >= conditions.NEARLY_ALL * (len(members) + len(passing)):
            return [Condition()]
        failing = [self._facts_of(member.trial) for member in members]
        return conditions.kinds(failing, list(map(self._facts_of, passing)))

    def _new_id(self, found: Found, is_split_off: bool) -> str:
        """Returns an id that no other difference of the pair has, whether open or accepted."""
        # The last kind keeps the plain id, which is the group's where a seed does not split it.
        kind = found.condition.where if is_split_off else ()
        name = id_of(self._check.pair.name, *found.signature, *kind, taken=self._ids)
        self._ids.add(name)
        return name

    def _affordable(self, calls: int) -> int:
        """Returns for how many cases of a group the original can be called so many times."""
        return self._check.ready.effort.affordable(self._work / calls)

    def _judge(self, signature: Signature) -> Judge:
        return judge_of(self._check.ready.judge, signature)

    def _drop_rounding(self, signature: Signature, group: CaseGroup) -> None:
        """Probes presumed cases, the oddest first, for as long as some prove to be rounding.

        A case that does differ takes every probe, so a round stops at the stage that the last
        round needed, and what is left of it stays presumed.
        """
        if any(member.ruling for member in group.members) and self._check.ready.effort.is_slow:
            return
        presumed = [member for member in group.members if not member.ruling]
        if len(group.members) < conditions.NEARLY_ALL * len(self._trials):
            presumed = self._oddest_first(presumed)
        size, stages, judge = _FIRST_ROUND, None, self._judge(signature)
        del presumed[max(self._affordable(_CALLS_TO_CONFIRM), 1) :]
        while batch := presumed[:size]:
            rulings = judge.rule([member.trial for member in batch])
            stages = judge.settle_each(rulings, stages) or 1
            excused = {id(m) for m, r in zip(batch, rulings, strict=True) if r.is_excused}
            _confirm(batch, rulings)
            group.members = [member for member in group.members if id(member) not in excused]
            presumed, size = presumed[size:] if excused else [], 4 * size

    def _oddest_first(self, members: Sequence[Member]) -> list[Member]:
        """Returns the cases with those first that lack a trait which nearly all the others have."""
        traits = {id(member): self._facts_of(member.trial).traits for member in members}
        counts = collections.Counter(trait for own in traits.values() for trait in own)
        common = counts.most_common()

        def oddness(member: Member) -> int:
            return next((count for trait, count in common if trait not in traits[id(member)]), 0)

        return sorted(members, key=oddness, reverse=True)

    def _graded(self, found: Found, grader: Grader, is_universal: bool) -> Found | None:
        """Returns the difference with its severity and its witness; None if no case is certain."""
        judge, ready = self._judge(found.signature), self._check.ready
        severity: Severity = "small" if found.signature.is_small else "edge"
        ordinary = grader.ordinary(_as_gross_as_most(found.members), is_universal)
        is_common = len(found.members) > len(self._trials) / 2
        may_nudge = ready.reference.live and severity == "edge" and not is_common
        nudges = self._affordable(_CALLS_TO_NUDGE) if may_nudge else 0
        with steps.attempt(_STEP, share=0.1):
            for number, member in enumerate(ordinary):
                is_tie = number < nudges and grader.is_tie(member, judge)
                if not is_tie and self._is_certain(member, judge):
                    return _shown_by(member, found, "small" if severity == "small" else "major")
        certain = [member for member in found.members if member.ruling]
        with steps.attempt(_STEP, share=0.1):
            certain = certain or [m for m in found.members[:2] if self._is_certain(m, judge)]
        return _shown_by(certain[0], found, severity) if certain else None

    def _is_certain(self, member: Member, judge: Judge) -> bool:
        if not member.ruling:
            judge.settle_each(rulings := judge.rule([member.trial]))
            _confirm([member], rulings)
        return member.ruling is not None


def _confirm(members: Sequence[Member], rulings: Sequence[Ruling]) -> None:
    """Gives each case its ruling, if that is that it differs."""
    for member, ruling in zip(members, rulings, strict=True):
        member.ruling = ruling if ruling.status is Status.DIFFERS else None


def judge_of(judge: Judge, signature: Signature) -> Judge:
    """Returns a judge that sees only differences with this signature, be they small or gross."""

    def is_aside(trial: Trial, difference: Difference) -> bool:
        is_other = signature_of(difference).of_any_size != signature.of_any_size
        return is_other or bool(judge.known and judge.known(trial, difference))

    return judge.knowing(is_aside)


def _shown_by(member: Member, found: Found, severity: Severity) -> Found:
    """Returns the difference with this case as its witness, shorn of any other difference."""
    assert member.ruling
    wanted = found.signature.of_any_size
    own = [d for d in member.ruling.differences if signature_of(d).of_any_size == wanted]
    ruling: Ruling = replace(member.ruling, differences=own or [member.difference])
    return replace(found, ruling=ruling, severity=severity, source=member.trial.case.source)


def _as_gross_as_most(members: Sequence[Member]) -> list[Member]:
    """Returns the real calls, and the other cases whose gaps are not far below the usual one."""
    usual = statistics.median_low(relative_gap(member.difference) for member in members)
    return [
        member
        for member in members
        if member.trial.case.source == "real"
        or relative_gap(member.difference) >= usual / _FAR_BELOW
    ]


def _with_tails_folded(groups: dict[Signature, CaseGroup]) -> dict[Signature, CaseGroup]:
    """Returns the groups, with a part's small and gross gaps in one where they are one difference.

    A wrong formula is nearly right on a few inputs. An added 1e-10 is gross beside an answer of 0.
    """
    folded = dict(groups)
    for small in (signature for signature in groups if signature.is_small):
        if (gross := small.of_any_size) not in groups:
            continue
        usual = usual_gap(groups[small].members)
        gaps = (member.difference.gap for member in groups[gross].members)
        if groups[small].count < _TAIL * groups[gross].count:
            kept, tail = gross, small
        elif all(gap is not None and gap <= OFFSET_MARGIN * usual for gap in gaps):
            kept, tail = small, gross
        else:
            continue
        one, other = folded[kept], folded.pop(tail)
        folded[kept] = CaseGroup([*one.members, *other.members], one.unkept + other.unkept)
    return folded


def usual_gap(members: Sequence[Member]) -> float:
    return statistics.median(member.difference.gap or 0.0 for member in members)


def _passing(
    signature: Signature, groups: dict[Signature, CaseGroup], compared: Sequence[Trial]
) -> list[Trial]:
    """Returns the cases that could have shown a difference, and did not.

    An exception hides all else in its case, and a gross gap hides a small one in the same part.
    """

    def hides(other: Signature) -> bool:
        is_beside = other.part == signature.part and (signature.is_small or not other.is_small)
        return other == signature or is_beside or other.kind in WITHOUT_ANSWER

    hidden = {id(m.trial) for other, group in groups.items() if hides(other) for m in group.members}
    return [trial for trial in compared if id(trial) not in hidden]
