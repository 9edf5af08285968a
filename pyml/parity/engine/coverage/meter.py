"""The branches that the compared cases took on both sides.

Only the user's own code is ever compared. The instrumented code runs beside it, to tell where.
"""

from collections.abc import Sequence
from pathlib import Path

from pyml.parity.compare.judge import Judge, Ruling
from pyml.parity.core import steps
from pyml.parity.core.coverage import BranchTrace, Coverage
from pyml.parity.core.errors import ParityError, Stalled, log_tolerated
from pyml.parity.core.model import Case, Outcome, Trial
from pyml.parity.engine.coverage.branch_map import BranchMap, Provenance, cost
from pyml.parity.engine.ledger import CLEAR_CUT
from pyml.parity.inputs.feeds import Distinct
from pyml.parity.sides.port.branches import PortBranches
from pyml.parity.sides.side import BranchChannel

_CHECKED = 8  # cases on which the instrumented code must answer as the user's does
_BUDGET = 12_000  # for tracing the cases of the main search, on each side
_UNREAD = "pyml cannot read the code"
_COMPILED = "code there is compiled or traced by a library, and does not run as Python"


class CoverageMeter:
    def __init__(self, judge: Judge, trials: Sequence[Trial]) -> None:
        """`trials` have been compared already."""
        self.judge = judge
        self.maps: list[BranchMap] = []  # the original's, then the port's
        self.added: list[Trial] = []  # what has been compared since
        self._unfaithful: list[str] = []  # the sides that answer otherwise when traced
        self.trials = trials
        self._traced: dict[BranchMap, tuple[int, float]] = {}  # how many of them, and at what cost
        self._distinct = Distinct()
        self._channels: list[BranchChannel] = []
        bench = judge.bench
        if instruments := bench.reference.instruments:
            channel = instruments.branches()
            branch_map = BranchMap(bench, channel)
            outcomes = self._first(branch_map)
            if refused := channel.refused(outcomes or ()):
                branch_map = BranchMap(bench, instruments.branches(refused))
                outcomes = self._first(branch_map)
            self._admit(branch_map, outcomes, exactly=not bench.reference.target.may_be_unsteady)
        branch_map = BranchMap(bench, PortBranches(bench.port.loaded))
        self._admit(branch_map, self._first(branch_map), exactly=False)

    def _first(self, branch_map: BranchMap) -> list[Outcome] | None:
        """Returns the outcomes of the first cases on instrumented code; None if it
        failed on them.
        """
        cases = [trial.case for trial in self.trials[:_CHECKED]]
        # Code of the port's own may run though no name leads to it, and only a run can show that.
        may_find_code = branch_map.is_port and sum(cost(case, None) for case in cases) < _BUDGET
        if not (cases and (branch_map.sites or may_find_code)):
            return []
        try:
            return branch_map.run(cases, answers=True)
        except (Stalled, ParityError):  # the user's own code ran these, so the fault is not theirs
            log_tolerated()
            return None

    def _admit(self, branch_map: BranchMap, outcomes: list[Outcome] | None, exactly: bool) -> None:
        """Starts to measure a side, if its instrumented code answered the first cases as its own
        did.
        """
        self._channels.append(branch_map.channel)
        if not branch_map.channel.is_read:
            return
        pairs = list(zip(self.trials, outcomes or (), strict=False))
        if outcomes is None or not all(branch_map.is_faithful(*pair, exactly) for pair in pairs):
            self._unfaithful.append("port" if branch_map.is_port else "original")
            return
        self.maps.append(branch_map)
        self._traced[branch_map] = 0, 0
        self._note(branch_map, self.trials[: len(pairs)], list(map(branch_map.trace_of, outcomes)))

    def extend(self, branch_map: BranchMap, most: int) -> None:
        """Trace the main search's cases up to this many, as far as the budget allows."""
        count, spent = self._traced[branch_map]
        affordable = int((_BUDGET - spent) * count / spent) if spent else 0
        trials = self.trials[count : max(min(most, count + affordable), 0)]
        with steps.attempt("measuring the branches of some cases"):
            self._note(branch_map, trials, branch_map.trace([trial.case for trial in trials]))

    def _note(
        self, branch_map: BranchMap, trials: Sequence[Trial], traces: Sequence[BranchTrace]
    ) -> None:
        """Adds the traces of the search's cases to a side's map, and their cost to its account."""
        count, spent = self._traced[branch_map]
        for trial, trace in zip(trials, traces, strict=True):
            branch_map.add(trial.case, trace, "generated")
            branch_map.add_returned(trial)
            spent += cost(trial.case, trace)
        self._traced[branch_map] = count + len(trials), spent

    def trace(self, branch_map: BranchMap, cases: Sequence[Case]) -> list[BranchTrace]:
        """Returns the traces of new cases on one side.

        Raises Stalled if the original hangs on one.
        """
        bench = self.judge.bench
        if branch_map.is_port and bench.reference.draws and cases:  # which the port must be given
            outcomes = bench.probe_original(cases)
            cases = [case._replace(draws=o.draws) for case, o in zip(cases, outcomes, strict=True)]
        return branch_map.trace(cases)

    def compare(self, cases: list[Case], origin: Provenance) -> Ruling | None:
        """Judges new cases and returns the first that differs. The others are added to the
        coverage.

        The original is traced first, so that a case which keeps it too long is left out, or raises
        Stalled, and is not taken for a fault of the pair.
        """
        cases = self._distinct.new(cases) if cases else []
        original = next((branch_map for branch_map in self.maps if not branch_map.is_port), None)
        traces = [BranchTrace({})] * len(cases)
        if original and cases:
            traces = list(map(original.trace_of, original.run(cases)))
        short = [(c, trace) for c, trace in zip(cases, traces, strict=True) if not trace.is_cut]
        rulings = self.judge.screen([case for case, _ in short]) if short else []
        if found := self.judge.settle(rulings):
            return found
        clear_cut = [place for place, ruling in enumerate(rulings) if ruling.status in CLEAR_CUT]
        known = {original: [short[place][1] for place in clear_cut]} if original else {}
        self.record([rulings[place].trial for place in clear_cut], origin, known)
        return None

    def record(
        self, trials: Sequence[Trial], origin: Provenance, known: dict[BranchMap, list[BranchTrace]]
    ) -> None:
        """Note cases on which the sides agreed, tracing them on a side that is not `known`."""
        self.added += trials
        cases = [trial.case for trial in trials]
        for branch_map in self.maps:
            traces = known[branch_map] if branch_map in known else branch_map.trace(cases)
            for case, trace in zip(cases, traces, strict=False):
                branch_map.add(case, trace, origin)

    def notes(self) -> list[str]:
        """Returns a sentence on each part of the code that could not be measured."""
        parts = [f"the {side}: it answers otherwise when traced" for side in self._unfaithful]
        for channel in self._channels:
            for files, why in ((channel.unread, _UNREAD), (channel.compiled, _COMPILED)):
                if unread := list(dict.fromkeys(Path(file).name for file in files)):
                    names = ", ".join(unread[:3]) + ", ..." * (len(unread) > 3)
                    parts.append(f"{names}: {why}")
        return [f"Branches were not measured in {part}." for part in dict.fromkeys(parts)]

    def coverage(self) -> Coverage:
        """Returns what was reached. A side of which nothing was seen to run is unknown."""
        seen = (each for each in self.maps if each.reached or not each.is_port)
        reaches = {branch_map.is_port: branch_map.reach() for branch_map in seen}
        return Coverage(reaches.get(False), reaches.get(True))
