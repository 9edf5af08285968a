"""Sorts failing cases into groups by their signatures, so that a search can go on past them.

The first case of a signature is probed, to be sure that it is not rounding. Later ones are only
presumed to belong, which costs nothing, and the judge goes on to the rest of their answers.
"""

import collections
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from pyml.parity.compare.judge import Judge, Ruling, Status
from pyml.parity.compare.signature import signature_of
from pyml.parity.core import steps
from pyml.parity.core.accepted import Accepted, Signature
from pyml.parity.core.model import DEFAULT_CASES, Difference, Trial
from pyml.parity.engine.accepted.classes import AcceptedClasses

MORE = "looking for other differences"
_SHARE_FOR_MORE = 0.3  # of the time left, for the rest of a batch
_KEPT_BYTES = 64e6  # of the cases of one group
_MOST_GROUPS = 60


@dataclass
class Member:
    """A failing case."""

    trial: Trial
    difference: Difference
    ruling: Ruling | None = None  # once probing has confirmed it


@dataclass
class CaseGroup:
    members: list[Member] = field(default_factory=list)
    unkept: int = 0  # further cases, which were only counted

    @property
    def count(self) -> int:
        return len(self.members) + self.unkept


class Groups:
    """The failing cases of a check. While it looks for more, its judge is to know of these."""

    def __init__(self, judge: Judge, accepted: AcceptedClasses, passed_over: Collection[Signature]):
        self.open: dict[Signature, CaseGroup] = {}
        self.accepted = accepted
        self.within: dict[Accepted, CaseGroup] = collections.defaultdict(CaseGroup)
        self.seen: set[Accepted] = set()  # on a case of this check, or on a stored one
        self._judge = judge
        self._is_cut = False
        self._passed_over = passed_over
        self._confirmed: dict[tuple[int, str, str], Trial] = {}  # by trial, kind and part

    @property
    def is_full(self) -> bool:
        """Whether to look no further, as there are many differences or sorting was cut short."""
        return self._is_cut or len(self.open) >= _MOST_GROUPS

    def is_excused(self, trial: Trial, difference: Difference) -> bool:
        """Returns whether a difference is accepted, or is one that this check is to pass over."""
        if self._passed_over and signature_of(difference) in self._passed_over:
            return True
        return self.accepted.covering(trial, difference) is not None

    def is_known(self, trial: Trial, difference: Difference) -> bool:
        """Returns whether a difference is excused, or is like one that has been found."""
        if self.open and signature_of(difference) in self.open:
            return True
        return _key(trial, difference) in self._confirmed or self.is_excused(trial, difference)

    def add(self, ruling: Ruling) -> bool:
        """Files the differences of a confirmed ruling, and returns whether any is of a new kind."""
        count = len(self.open)
        for difference in ruling.differences:
            self._confirmed[_key(ruling.trial, difference)] = ruling.trial
            self._file(Member(ruling.trial, difference, ruling), may_open=True)
        return len(self.open) > count

    def sort(self, screened: Sequence[Ruling]) -> list[Ruling]:
        """Files the differences of a batch, and returns the rulings on what is left of each case.

        A case is ruled by what the cases before it have shown, however the batches were cut.
        """
        rulings = list(screened)
        filing = self._filing(rulings)
        while not self.open and next(filing, None):
            pass
        if self.open:  # which no lack of time or later fault may now hide
            self._is_cut = True
            with steps.attempt(MORE, share=_SHARE_FOR_MORE):
                collections.deque(filing, 0)
                self._is_cut = False
        return rulings

    def _filing(self, rulings: list[Ruling]) -> Iterator[Ruling]:
        """Yields each ruling that differs once it is filed, and rules anew on what it bears on."""
        start = 0
        while found := self._judge.settle(rulings[start:]):
            place = next(at for at in range(start, len(rulings)) if rulings[at] is found)
            self._file_presumed(rulings[start:place])
            start = place
            if all(_key(found.trial, each) in self._confirmed for each in found.differences):
                found.status, start = Status.UNANSWERED, place + 1  # it cannot be set aside
                continue
            again = slice(place, None if self.add(found) else place + 1)
            rulings[again] = self._judge.rule([ruling.trial for ruling in rulings[again]])
            yield found
        self._file_presumed(rulings[start:])

    def withdraw(self, entry: Accepted, why: str) -> None:
        """Turns the cases of an accepted difference into failing ones."""
        self.accepted.withdraw(entry, why)
        for member in self.within.pop(entry, CaseGroup()).members:
            self._file(member, may_open=True)

    def _file_presumed(self, rulings: Sequence[Ruling]) -> None:
        for ruling in rulings:
            for difference in ruling.known:
                if _key(ruling.trial, difference) not in self._confirmed:
                    self._file(Member(ruling.trial, difference), may_open=False)

    def _file(self, member: Member, may_open: bool) -> None:
        """Puts a case in its group, or only counts it there once the group is large."""
        signature = signature_of(member.difference)
        if entry := self.accepted.covering(member.trial, member.difference):
            group = self.within[entry]
            self.seen.add(entry)
        elif signature in self.open or (may_open and signature not in self._passed_over):
            group = self.open.setdefault(signature, CaseGroup())
        else:
            return
        room = min(DEFAULT_CASES, _KEPT_BYTES / self._judge.bench.reference.bytes_per_case)
        if len(group.members) < room:
            group.members.append(member)
        else:
            group.unkept += 1


def _key(trial: Trial, difference: Difference) -> tuple[int, str, str]:
    return id(trial), difference.kind, difference.part
