"""What the compared cases did at the branches of one side, and the tracing of more cases.

A site is a test or a block in the code. Site k has the slots 2k, for true or entered, and 2k + 1.
"""

import collections
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from pyml.parity.core import coverage
from pyml.parity.core.coverage import BranchSite, BranchTrace, Reach
from pyml.parity.core.model import Case, Outcome, Trial
from pyml.parity.core.values import Tabulated, count_elements, fingerprint, leaves_of, within
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.port.playing import ReturnedFunction
from pyml.parity.sides.side import BranchChannel, PortChannel

Provenance = Literal["generated", "steered", "spread"]

RARE = 4  # a branch that fewer unrelated cases took has hardly been compared
_MOST_CASES_AT_A_SITE = 300
_PATIENCE = 10.0  # seconds: the limit on work stops a long loop well before this


class TracedCase(NamedTuple):
    case: Case
    trace: BranchTrace
    origin: Provenance


def cost(case: Case, trace: BranchTrace | None) -> float:
    """Returns the cost of tracing a case, in units of the cheapest case.

    No clock has a part in it.
    """
    return 1 + (trace.work if trace else 0) / 25 + count_elements(case.values) / 200


def _is_defined_at(entry: BranchSite, value: object) -> bool:
    """Whether a returned function handle or Python function is the one whose body is this site."""
    if isinstance(value, ReturnedFunction):
        code = getattr(value.function, "__code__", None)
        return bool(code and (code.co_filename, code.co_firstlineno) == (entry.file, entry.line))
    if not isinstance(value, Tabulated):
        return False
    # Octave spaces a handle's code in its own way, and a site has only the start of a long one.
    written, code = entry.text.removeprefix(coverage.ENTERED), value.code
    code = code if code.startswith("@(") else code.rpartition(">")[2]
    start, whole = ("".join(re.findall(r"\w", text)) for text in (written, code))
    return whole.startswith(start) if written.endswith("...") else whole == start


class BranchMap:
    def __init__(self, bench: Bench, channel: BranchChannel) -> None:
        self.channel = channel
        self.sites = channel.sites
        self.reached: dict[int, None] = {}  # the slots, in the order of their first visits
        self.unrelated: collections.Counter[int] = collections.Counter()  # cases, for each slot
        self.generated: collections.Counter[int] = collections.Counter()  # those not steered
        self.cases_at: dict[int, list[TracedCase]] = collections.defaultdict(list)  # for each site
        self.is_port = isinstance(channel, PortChannel)
        self._bench = bench

    def run(self, cases: Sequence[Case], answers: bool = False) -> list[Outcome]:
        """Returns the outcomes of cases on the instrumented code. Raises Stalled if the original
        hangs.

        The original's values are left out unless `answers` are wanted.
        """
        bench = self._bench
        if self.is_port:
            outcomes = bench.run_port(cases, self.channel)
            while self.channel.extend():
                outcomes = bench.run_port(cases, self.channel)
            return outcomes
        request = replace(bench.request.watching(self.channel), probe=bench.patience(_PATIENCE))
        if not (answers or request.by_name):
            request = replace(request, outputs=())
        return bench.reference.run(cases, request)

    def trace(self, cases: Sequence[Case]) -> list[BranchTrace]:
        if not self.sites or not cases:
            return [BranchTrace({})] * len(cases)
        return [self.trace_of(outcome) for outcome in self.run(cases)]

    def trace_of(self, outcome: Outcome) -> BranchTrace:
        trace: BranchTrace = outcome.channels[self.channel.name]
        return trace

    def is_faithful(self, trial: Trial, traced: Outcome, exactly: bool) -> bool:
        """Whether the instrumented code did what the user's own did."""
        plain = trial.port if self.is_port else trial.original
        if self.trace_of(traced).is_cut:
            return True
        if plain.error or traced.error or self.is_port or not exactly:
            return bool(plain.error) == bool(traced.error)
        count = len(self._bench.request.roots)
        answers = (leaves_of(outcome.values[:count]) for outcome in (plain, traced))
        return len(set(map(fingerprint, answers))) == 1  # not by a handle's code, which is edited

    def add(self, case: Case, trace: BranchTrace, origin: Provenance) -> None:
        """Notes the slots that a compared case visited, and keeps it as a start for steering."""
        traced, slots = TracedCase(case, trace, origin), trace.visits.keys()
        is_new = not slots <= self.reached.keys()
        self.reached |= dict.fromkeys(slots)
        if origin != "steered":
            self.unrelated.update(slots)
        if origin == "generated":
            self.generated.update(slots)
        for site in {slot // 2 for slot in slots}:
            if is_new or origin != "generated" or len(self.cases_at[site]) < _MOST_CASES_AT_A_SITE:
                self.cases_at[site].append(traced)

    def add_returned(self, trial: Trial) -> None:
        """Counts as reached each function that a case returned, since comparing it calls it
        untraced.
        """
        if not any(isinstance(value, Tabulated) for value in within(trial.original.values)):
            return
        returned = list(within((trial.port if self.is_port else trial.original).values))
        for number, site in enumerate(self.sites):
            if site.is_entry and any(_is_defined_at(site, value) for value in returned):
                self.reached[2 * number] = None

    def work_of(self, case: Case) -> float:
        """Returns how many tests and blocks a case ran, if it has been added; else 0."""
        cases_at = (traced for own in self.cases_at.values() for traced in own)
        return next((traced.trace.work for traced in cases_at if traced.case is case), 0)

    def reach(self) -> Reach:
        channel = self.channel
        unread = [*channel.unread, *channel.compiled]
        return coverage.reach(
            self.sites, self.reached, channel.sources, unread, channel.counts_main
        )

    @property
    def is_complete(self) -> bool:
        reach = self.reach()
        return reach.reached == reach.total

    @property
    def has_no_rare_branch(self) -> bool:
        """Whether every test that was met has gone both ways in several unrelated cases."""
        tests = (site for site in self.cases_at if self.sites[site].kind != "block")
        return all(self.unrelated[2 * site + side] >= RARE for site in tests for side in (0, 1))

    @property
    def has_tests(self) -> bool:
        return any(site.kind != "block" for site in self.sites)
