"""Running the searches of both sides, and comparing the sides on what they find."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pyml.parity.compare.judge import Ruling
from pyml.parity.core import steps
from pyml.parity.core.coverage import BranchTrace
from pyml.parity.core.errors import ParityError, Stalled
from pyml.parity.core.model import Case, Sample
from pyml.parity.core.spec.repeats import SEVERAL
from pyml.parity.engine.coverage.branch_map import BranchMap, Provenance, TracedCase, cost
from pyml.parity.engine.coverage.meter import CoverageMeter
from pyml.parity.engine.coverage.plan import Plan, Stage, Task
from pyml.parity.inputs.feeds import generator
from pyml.parity.inputs.mutate import Domain
from pyml.parity.inputs.spec_domain import SpecDomain
from pyml.parity.inputs.steer.batches import Search
from pyml.parity.inputs.steer.searches import Start

# How much of the budget may be gone when a stage starts a search, so that each gets its turn.
_SHARES = dict(zip(Stage, (0.55, 0.65, 0.8, 0.9, 0.95, 1.0), strict=True))
_AT_ONCE = 8
_ONE_SEARCH = 3000
_ROUND = 5  # what a batch costs beyond its cases


@dataclass
class _Running:
    search: Search[list[Sample]]
    domain: Domain
    stream: int
    price: float  # what its last cases cost each
    asked: list[Sample] = field(default_factory=list)
    found: list[Sample] = field(default_factory=list)
    spent: float = 0

    def advance(self, traces: list[BranchTrace | None] | None) -> None:
        try:
            self.asked = next(self.search) if traces is None else self.search.send(traces)
        except StopIteration as end:
            self.asked, self.found = [], end.value

    def answer(self, tried: Sequence[tuple[Case | None, BranchTrace | None]]) -> None:
        spent = sum(cost(case, trace) if case else 1 for case, trace in tried)
        self.spent, self.price = self.spent + spent, spent / len(tried)
        traces = [trace if trace and not trace.is_cut else None for _, trace in tried]
        self.advance(traces + [None] * (len(self.asked) - len(traces)))

    def affordable(self) -> list[Sample]:
        return self.asked[: max(int((_ONE_SEARCH - self.spent) / self.price), 0)]


class Steering:
    def __init__(
        self,
        meter: CoverageMeter,
        domain: Callable[[Case], Domain | None],
        seed: int,
        budget: float,
    ) -> None:
        self._survey = meter
        self._find_domain = domain
        self._domains: dict[int, Domain | None] = {}
        self._seed = seed
        self._budget = budget
        self._spent = 0.0
        # The port first: it is cheaper to call, and most of its branches are the original's too.
        self._plans = [Plan(branch_map, self._can_edit) for branch_map in reversed(meter.maps)]

    def run(self) -> Ruling | None:
        """The first difference, if there is one."""
        while work := self._next():
            plan, tasks = work
            for task in tasks:
                plan.done(task)
            try:
                ruling = self._attempt(plan.branch_map, tasks)
            except Stalled:  # a side hangs somewhere near, which is dear to find out
                steps.skip("steering into some branches", "a side hung or failed on the way there")
                self._spent += self._budget / 2
                continue
            if ruling:
                return ruling
        return None

    def _attempt(self, branch_map: BranchMap, tasks: Sequence[Task]) -> Ruling | None:
        try:
            passing, found = self._search(branch_map, tasks)
        except ParityError:  # on an input that nobody has asked the other side about
            raise Stalled(0) from None
        origin: Provenance = "spread" if tasks[0].stage is Stage.SPREAD else "steered"
        if ruling := self._survey.compare(found, origin):
            return ruling
        still_new = [case for case, slots in passing if slots - branch_map.reached.keys()]
        return self._survey.compare(still_new, "steered")

    def _next(self) -> tuple[Plan, list[Task]] | None:
        for stage, plan in itertools.product(Stage, self._plans):
            if self._spent < _SHARES[stage] * self._budget:
                most = 2 if stage is Stage.SPREAD else _AT_ONCE
                if tasks := list(itertools.islice(plan.tasks(stage), most)):
                    return plan, tasks
        return None

    def _domain(self, case: Case) -> Domain | None:
        """Generated cases share one, so that their `let` and `where` run in one batch."""
        key = 0 if case.source == "generated" and case.sample else id(case)
        if key not in self._domains:
            self._domains[key] = self._find_domain(case)
        return self._domains[key]

    def _can_edit(self, traced: TracedCase) -> bool:
        """Not one with a second object, where a steered call may go whose effect is not seen."""
        domain, sample = self._domain(traced.case), traced.case.sample
        place = domain.inputs.places.get(SEVERAL) if isinstance(domain, SpecDomain) else None
        has_several = place is not None and sample is not None and bool(sample.arrays[place])
        return domain is not None and not (traced.trace.is_cut or has_several)

    def _search(
        self, branch_map: BranchMap, tasks: Sequence[Task]
    ) -> tuple[list[tuple[Case, set[int]]], list[Case]]:
        """The cases that came on new slots in passing, and those that the searches give."""
        running = [self._begin(task, branch_map) for task in tasks]
        passing, known = [], set(branch_map.reached)
        limit = _SHARES[tasks[0].stage] * self._budget
        while self._spent < limit and (asking := [run for run in running if run.affordable()]):
            cases = _cases([(run, sample) for run in asking for sample in run.affordable()])
            kept = [case for case in cases if case]
            traces = self._survey.trace(branch_map, kept)
            self._spent += _ROUND + sum(map(cost, kept, traces)) + len(cases) - len(kept)
            for case, trace in zip(kept, traces, strict=True):
                if not trace.is_cut and (new := trace.visits.keys() - known):
                    passing.append((case, new))
                    known |= new
            traced = iter(traces)
            answers = ((case, next(traced) if case else None) for case in cases)
            for run in asking:
                run.answer(list(itertools.islice(answers, len(run.affordable()))))
        found = _cases([(run, sample) for run in running for sample in run.found])
        self._spent += _ROUND * (1 + len(found))
        return passing, [case for case in found if case]

    def _begin(self, task: Task, branch_map: BranchMap) -> _Running:
        case = task.start.case
        domain = self._domain(case)
        sample = domain.sample(case) if domain else None
        assert domain is not None and sample is not None
        # Entries are never searched for, so they have no part in a search's random numbers.
        slot = task.slot - 2 * sum(site.is_entry for site in branch_map.sites[: task.slot // 2])
        rng = generator(self._seed, branch_map.is_port, task.stage, slot, task.attempt)
        search = task.search(Start(domain, sample, task.start.trace, rng))
        run = _Running(search, domain, case.stream, cost(case, task.start.trace))
        run.advance(None)
        return run


def _cases(asked: Sequence[tuple[_Running, Sample]]) -> list[Case | None]:
    """None for a sample that its domain refuses."""
    made: dict[int, Case] = {}
    for domain in {id(run.domain): run.domain for run, _ in asked}.values():
        own = [(sample, run.stream) for run, sample in asked if run.domain is domain]
        samples, streams = zip(*own, strict=True)
        made |= {id(domain.sample(case)): case for case in domain.cases(samples, streams)}
    return [made.get(id(sample)) for _, sample in asked]
