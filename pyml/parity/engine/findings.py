"""What a check has found so far. Each phase is given these records, and returns new ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pyml.parity.core.coverage import Coverage
from pyml.parity.engine.ledger import Searched

if TYPE_CHECKING:
    from pyml.parity.compare.judge import Ruling
    from pyml.parity.core.model import Counterexample, Divergent, Explanation, Verdict
    from pyml.parity.engine.coverage.meter import CoverageMeter
    from pyml.parity.explain.diagnose import Diagnosis
    from pyml.parity.explain.study import Study


@dataclass(frozen=True)
class Found:
    """One way in which the sides differ. The later phases shrink it, and fill in the rest."""

    ruling: Ruling  # on its witness
    source: str  # of the case that first showed it: "real", "varied" or "generated"
    limit: float  # in units of noise: the one by which that case was ruled
    counterexample: Counterexample | None = None
    explanations: Sequence[Explanation] = ()
    study: Study | None = None
    diagnosis: Diagnosis | None = None


@dataclass(frozen=True)
class Findings:
    seed: int  # this run's, or that of an earlier one whose witness still differs
    searched: Searched = field(default_factory=Searched)
    differences: Sequence[Found] = ()  # the one to report first, and then the others
    seen: Sequence[Ruling] = ()  # cases that were run to learn where else a difference shows
    branches: CoverageMeter | None = None  # what the cases have reached, once that is measured
    coverage: Coverage = field(default_factory=Coverage)
    verdict: Verdict = "inconclusive"
    reason: str = ""
    notes: Sequence[str] = ()
    pictures: dict[str, list[bytes]] = field(default_factory=dict)
    divergences: Sequence[Divergent] = ()

    def with_difference(self, ruling: Ruling | None) -> Findings:
        """Returns these findings with the difference that this ruling shows, if there is one."""
        if ruling is None:
            return self
        found = Found(ruling, ruling.trial.case.source, ruling.limit)
        return replace(self, differences=[*self.differences, found])

    def with_first(self, found: Found) -> Findings:
        return replace(self, differences=[found, *self.differences[1:]])

    def with_notes(self, *notes: str) -> Findings:
        return replace(self, notes=[*self.notes, *notes])
