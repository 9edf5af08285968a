"""Steering: running searches for inputs that take rare branches, and comparing the sides on them.

plan.py says which searches to run, and inputs/steer/ how each works. A search asks for samples to
be *traced*: run on an instrumented copy of one side, which tells the branches that they took. The
budget is in counted work (`cost`), so no clock decides.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pyml.parity.compare.judge import Ruling
from pyml.parity.core import steps
from pyml.parity.core.coverage import BranchTrace
from pyml.parity.core.errors import ParityError, Stalled
from pyml.parity.core.model import Case, Sample
from pyml.parity.core.spec.repeats import SEVERAL
from pyml.parity.engine.coverage.branch_map import BranchMap, TracedCase, cost
from pyml.parity.engine.coverage.meter import CoverageMeter
from pyml.parity.engine.coverage.plan import STAGES, Stage, SteeringPlan, Task
from pyml.parity.inputs.feeds import generator
from pyml.parity.inputs.mutate import Domain
from pyml.parity.inputs.spec_domain import SpecDomain
from pyml.parity.inputs.steer.batches import Search
from pyml.parity.inputs.steer.searches import SearchStart

# Both are in the units of `cost`, in which tracing the cheapest case is 1.
_MOST_FOR_ONE_SEARCH = 3000
_COST_OF_A_BATCH = 5  # beyond that of its cases


@dataclass
class _RunningSearch:
    """A search that is under way, with what it has cost so far."""

    search: Search[list[Sample]]
    domain: Domain
    stream: int
    cost_of_a_case: float  # judging by its last ones
    asked: list[Sample] = field(default_factory=list)  # what it wants run next
    found: list[Sample] = field(default_factory=list)
    spent: float = 0

    def advance(self, traces: list[BranchTrace | None] | None) -> None:
        """Starts the search or resumes it with traces, and notes what it asks for or finds."""
        try:
            self.asked = next(self.search) if traces is None else self.search.send(traces)
        except StopIteration as end:
            self.asked, self.found = [], end.value

    def answer(self, tried: Sequence[tuple[Case | None, BranchTrace | None]]) -> None:
        """Charges the search for the cases that were tried, and resumes it with their traces.

        It gets None for a sample that was refused, ran too long, or could not be afforded.
        """
        spent = sum(cost(case, trace) if case else 1 for case, trace in tried)
        self.spent, self.cost_of_a_case = self.spent + spent, spent / len(tried)
        traces = [trace if trace and not trace.is_cut else None for _, trace in tried]
        self.advance(traces + [None] * (len(self.asked) - len(traces)))

    def affordable(self) -> list[Sample]:
        """Returns as many of the samples that it asks for as its own budget still allows."""
        return self.asked[: max(int((_MOST_FOR_ONE_SEARCH - self.spent) / self.cost_of_a_case), 0)]


class Steering:
    def __init__(
        self,
        meter: CoverageMeter,
        domain: Callable[[Case], Domain | None],
        seed: int,
        budget: float,
    ) -> None:
        self._meter = meter
        self._domain = domain
        self._seed = seed
        self._budget = budget
        self._spent = 0.0
        # The port first: it is cheaper to call, and most of its branches are the original's too.
        self._plans = [
            SteeringPlan(branch_map, self._can_edit) for branch_map in reversed(meter.maps)
        ]

    def run(self) -> Ruling | None:
        """Returns the first difference found; None if the tasks or the budget run out."""
        while work := self._next():
            stage, plan, tasks = work
            for task in tasks:
                plan.done(task)
            try:
                ruling = self._attempt(stage, plan.branch_map, tasks)
            except Stalled:  # each hang costs a time-out, so two of them end the steering
                steps.skip("steering into some branches", "a side hung or failed on the way there")
                self._spent += self._budget / 2
                continue
            if ruling:
                return ruling
        return None

    def _attempt(self, stage: Stage, branch_map: BranchMap, tasks: Sequence[Task]) -> Ruling | None:
        """Runs some tasks, and returns the first difference on the cases they find, or None."""
        try:
            passing, found = self._search(stage, branch_map, tasks)
        except ParityError:  # on an input that was only traced, so it is no difference
            raise Stalled(0) from None
        if ruling := self._meter.compare(found, stage.origin):
            return ruling
        still_new = [case for case, slots in passing if slots - branch_map.reached.keys()]
        return self._meter.compare(still_new, "steered")

    def _next(self) -> tuple[Stage, SteeringPlan, list[Task]] | None:
        """Returns the next tasks to run together: those of the first stage that has any."""
        for stage, plan in itertools.product(STAGES, self._plans):
            if self._spent >= stage.until * self._budget:
                continue
            if tasks := list(itertools.islice(stage.tasks(plan), stage.at_once)):
                return stage, plan, tasks
        return None

    def _can_edit(self, traced: TracedCase) -> bool:
        """Returns whether a search may start from this case.

        It needs a domain and a whole trace. A sequence on two objects will not do, since the
        steered call might go to the object whose state is not looked at afterwards.
        """
        domain, sample = self._domain(traced.case), traced.case.sample
        place = domain.inputs.places.get(SEVERAL) if isinstance(domain, SpecDomain) else None
        has_several = place is not None and sample is not None and bool(sample.arrays[place])
        return domain is not None and not (traced.trace.is_cut or has_several)

    def _search(
        self, stage: Stage, branch_map: BranchMap, tasks: Sequence[Task]
    ) -> tuple[list[tuple[Case, set[int]]], list[Case]]:
        """Runs the tasks' searches together, and returns two lists of cases.

        The first has those that took new slots by the way, each with those slots. The second has
        those that the searches returned.
        """
        running = [self._begin(stage, task, branch_map) for task in tasks]
        passing, known = [], set(branch_map.reached)
        limit = stage.until * self._budget
        while self._spent < limit and (asking := [run for run in running if run.affordable()]):
            cases = _cases([(run, sample) for run in asking for sample in run.affordable()])
            kept = [case for case in cases if case]
            traces = self._meter.trace(branch_map, kept)
            self._spent += _COST_OF_A_BATCH + sum(map(cost, kept, traces)) + len(cases) - len(kept)
            for case, trace in zip(kept, traces, strict=True):
                if not trace.is_cut and (new := trace.visits.keys() - known):
                    passing.append((case, new))
                    known |= new
            in_turn = iter(traces)
            answers = ((case, next(in_turn) if case else None) for case in cases)
            for run in asking:
                run.answer(list(itertools.islice(answers, len(run.affordable()))))
        found = _cases([(run, sample) for run in running for sample in run.found])
        self._spent += _COST_OF_A_BATCH * (1 + len(found))
        return passing, [case for case in found if case]

    def _begin(self, stage: Stage, task: Task, branch_map: BranchMap) -> _RunningSearch:
        """Returns a task's search, started with random numbers of its own."""
        case = task.start.case
        domain = self._domain(case)
        sample = domain.sample(case) if domain else None
        assert domain is not None and sample is not None
        # The entries of functions are never searched for, so they have no part in the seed.
        _, slot = task.goal
        slot -= 2 * sum(site.is_entry for site in branch_map.sites[: slot // 2])
        rng = generator(self._seed, branch_map.is_port, stage.seed, slot, task.attempt)
        search = task.search(SearchStart(domain, sample, task.start.trace, rng))
        run = _RunningSearch(search, domain, case.stream, cost(case, task.start.trace))
        run.advance(None)
        return run


def _cases(asked: Sequence[tuple[_RunningSearch, Sample]]) -> list[Case | None]:
    """Returns the case for each sample that a search asks for; None if its domain refuses it.

    The samples of one domain are made into cases together, so that `let` and `where` run in one
    batch.
    """
    cases: list[Case | None] = [None] * len(asked)
    for domain in dict.fromkeys(run.domain for run, _ in asked):
        own = [place for place, (run, _) in enumerate(asked) if run.domain is domain]
        samples, streams = [asked[p][1] for p in own], [asked[p][0].stream for p in own]
        # The cases come back in order, each holding its sample, with the refused ones left out.
        waiting = iter(own)
        for case in domain.cases(samples, streams):
            cases[next(place for place in waiting if asked[place][1] is case.sample)] = case
    return cases
