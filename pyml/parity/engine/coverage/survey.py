"""The branches that the compared cases took on both sides.

Only the user's own code is ever compared. The instrumented code runs beside it, to tell where.
"""

from collections.abc import Sequence
from pathlib import Path

from pyml.parity.compare.judge import Judge, Ruling
from pyml.parity.core import steps
from pyml.parity.core.coverage import Coverage, Trace
from pyml.parity.core.errors import ParityError, Stalled, log_tolerated
from pyml.parity.core.model import Case, Outcome, Trial
from pyml.parity.engine.coverage.atlas import Atlas, Origin, cost
from pyml.parity.engine.ledger import TELLING
from pyml.parity.inputs.feeds import Distinct
from pyml.parity.sides.octave.branches import OctaveBranches
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port.branches import PortBranches

_CHECKED = 8  # cases on which the instrumented code must answer as the user's does
_BUDGET = 12_000  # for tracing the cases of the main search, on each side
_UNREAD = "pyml cannot read the code"
_COMPILED = "code there is compiled or traced by a library, and does not run as Python"


class Survey:
    def __init__(self, judge: Judge, original: Original | None, trials: Sequence[Trial]) -> None:
        """`trials` have been compared already. A replay has no `original` to trace."""
        self.judge, self.original = judge, original
        self.atlases: list[Atlas] = []  # the original's, then the port's
        self.added: list[Trial] = []  # what has been compared since
        self._unfaithful: list[str] = []  # the sides that answer otherwise when traced
        self.trials = trials
        self._traced: dict[Atlas, tuple[int, float]] = {}  # how many of them, and at what cost
        self._distinct = Distinct()
        self._channels: list[OctaveBranches | PortBranches] = []
        bench = judge.bench
        if original:
            channel = OctaveBranches(original)
            outcomes = self._first(atlas := Atlas(bench, channel))
            if refused := channel.refused(outcomes or ()):
                outcomes = self._first(atlas := Atlas(bench, OctaveBranches(original, refused)))
            self._admit(atlas, outcomes, exactly=not original.may_be_unsteady)
        atlas = Atlas(bench, PortBranches(bench.port.loaded))
        self._admit(atlas, self._first(atlas), exactly=False)

    def _first(self, atlas: Atlas) -> list[Outcome] | None:
        cases = [trial.case for trial in self.trials[:_CHECKED]]
        try:
            return (
                atlas.run(cases, answers=True) if cases and (atlas.sites or atlas.is_port) else []
            )
        except (Stalled, ParityError):  # the user's own code ran these, so the fault is not theirs
            log_tolerated()
            return None

    def _admit(self, atlas: Atlas, outcomes: list[Outcome] | None, exactly: bool) -> None:
        self._channels.append(atlas.channel)
        if not atlas.channel.is_read:
            return
        pairs = list(zip(self.trials, outcomes or (), strict=False))
        if outcomes is None or not all(atlas.is_faithful(*pair, exactly) for pair in pairs):
            self._unfaithful.append("port" if atlas.is_port else "original")
            return
        self.atlases.append(atlas)
        self._traced[atlas] = 0, 0
        self._note(atlas, self.trials[: len(pairs)], list(map(atlas.trace_of, outcomes)))

    def extend(self, atlas: Atlas, most: int) -> None:
        """Trace the main search's cases up to this many, as far as the budget allows."""
        count, spent = self._traced[atlas]
        affordable = int((_BUDGET - spent) * count / spent) if spent else 0
        trials = self.trials[count : max(min(most, count + affordable), 0)]
        with steps.attempt("measuring the branches of some cases"):
            self._note(atlas, trials, atlas.trace([trial.case for trial in trials]))

    def _note(self, atlas: Atlas, trials: Sequence[Trial], traces: Sequence[Trace]) -> None:
        count, spent = self._traced[atlas]
        for trial, trace in zip(trials, traces, strict=True):
            atlas.add(trial.case, trace, "generated")
            atlas.add_returned(trial)
            spent += cost(trial.case, trace)
        self._traced[atlas] = count + len(trials), spent

    def trace(self, atlas: Atlas, cases: Sequence[Case]) -> list[Trace]:
        """Of new cases. Raises Stalled if the original hangs on one."""
        bench = self.judge.bench
        if atlas.is_port and bench.reference.draws and cases:  # which the port must be given
            outcomes = bench.probe_original(cases)
            cases = [case._replace(draws=o.draws) for case, o in zip(cases, outcomes, strict=True)]
        return atlas.trace(cases)

    def compare(self, cases: list[Case], origin: Origin) -> Ruling | None:
        """Judge new cases, and give the first that differs.

        The original is traced first, so that one which keeps it too long is left out, or raises
        Stalled, and is not taken for a fault of the pair.
        """
        cases = self._distinct.new(cases) if cases else []
        original = next((atlas for atlas in self.atlases if not atlas.is_port), None)
        traces = [Trace({})] * len(cases)
        if original and cases:
            traces = list(map(original.trace_of, original.run(cases)))
        short = [(c, trace) for c, trace in zip(cases, traces, strict=True) if not trace.is_cut]
        rulings = self.judge.screen([case for case, _ in short]) if short else []
        if found := self.judge.settle(rulings):
            return found
        telling = [place for place, ruling in enumerate(rulings) if ruling.status in TELLING]
        known = {original: [short[place][1] for place in telling]} if original else {}
        self.record([rulings[place].trial for place in telling], origin, known)
        return None

    def record(
        self, trials: Sequence[Trial], origin: Origin, known: dict[Atlas, list[Trace]]
    ) -> None:
        """Note cases on which the sides agreed, tracing them on a side that is not `known`."""
        self.added += trials
        cases = [trial.case for trial in trials]
        for atlas in self.atlases:
            traces = known[atlas] if atlas in known else atlas.trace(cases)
            for case, trace in zip(cases, traces, strict=False):
                atlas.add(case, trace, origin)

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
        seen = (atlas for atlas in self.atlases if atlas.reached or not atlas.is_port)
        reaches = {atlas.is_port: atlas.reach() for atlas in seen}
        return Coverage(reaches.get(False), reaches.get(True))
