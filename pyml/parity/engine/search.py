"""Runs cases until enough have been compared, and files each one that differs."""

import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pyml.parity.core import budget, steps
from pyml.parity.core.model import DEFAULT_CASES, Case
from pyml.parity.core.spec import Inputs, parse_inputs
from pyml.parity.engine.differences.groups import MORE
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.ledger import Ledger, Searched
from pyml.parity.engine.phase import Check, Phase
from pyml.parity.engine.stopping import FEWEST_CASES, has_enough, is_hopeless
from pyml.parity.inputs.feeds import Feed

_BATCH_SECONDS = 0.7
_BATCH_BYTES = 32e6
_FIRST_BATCH = 4
_TRIED_BEFORE_GIVING_UP, _MOST_UNJUDGED = 100, 0.9  # cases, and the share that rounding decided
# With no --cases, a slow original stops at the first of these (seconds, cases) that it passes.
_TIME_LIMITS = ((15, 50), (60, FEWEST_CASES))
_SHARE = 2 / 3  # of what is left of the pair's budget; the rest is for explaining
_SHARE_FOR_MORE = 0.4  # of what is left once there is something to explain


def _search(check: Check, findings: Findings) -> Findings:
    """Returns the findings after the sides are compared on the examples and the generated cases."""
    ready = check.ready
    inputs = parse_inputs(ready.scope.inputs) if ready.scope.inputs else None
    cases = check.settings.cases or ready.supply.wanted
    is_on_calls = ready.scope.real_calls or ready.supply.widened
    # The number of variations comes from counted work, which is blind to a slow built-in function.
    is_estimate = ready.reference.live and is_on_calls and not check.settings.cases
    limits = _TIME_LIMITS if is_estimate or not cases else ()
    search = CaseSearch(check, findings, cases or DEFAULT_CASES, limits, inputs)
    searched = search.run(ready.supply.feed, ready.supply.examples)
    evidence = searched.evidence
    if spec := ready.supply.spec:
        evidence = replace(evidence, families=spec.sampler.named(evidence.families))
    if searched.out_of_time and not findings.differs:
        ran = f"{evidence.compared:,} cases ran in place of {searched.wanted:,}"
        steps.skip(SEARCH.name, f"the pair is slow: {ran}. Set --cases and --budget to run more")
    return replace(findings, searched=replace(searched, evidence=evidence))


SEARCH = Phase("comparing", _search)


class CaseSearch:
    """One pass over a feed of cases, in batches, until the stopping rule ends it."""

    def __init__(
        self,
        check: Check,
        findings: Findings,
        wanted: int,
        time_limits: Sequence[tuple[float, int]],
        inputs: Inputs | None,
    ) -> None:
        assert findings.groups
        self._check, self._groups, self._judge = check, findings.groups, check.ready.judge
        self._wanted = wanted
        self._ledger = Ledger(self._judge, inputs)
        self._time_limits = [(_SHARE * budget.left(), 0), *time_limits]
        self._start = time.monotonic()
        self._out_of_time = False
        self._batch = _FIRST_BATCH

    def run(self, feed: Feed, first: Sequence[Case]) -> Searched:
        """Returns what was seen. All of `first` come before the feed."""
        later = self._batches(feed.blocks(self._ledger.answered), always=False)
        batches = itertools.chain(self._batches([list(first)], always=True), later)
        for batch in batches:
            self._examine(batch)
            if self._groups.open:
                break
        if self._groups.open and self._check.settings.every and not self._groups.is_full:
            self._look_for_more(batches)
        self._add_subtle()
        is_whole = feed.whole and not self._groups.open
        return self._ledger.searched(self._wanted, is_whole, self._out_of_time)

    def _look_for_more(self, batches: Iterable[list[Case]]) -> None:
        """Goes on past the first difference, which no later hang or fault may then hide."""
        with steps.attempt(MORE, share=_SHARE_FOR_MORE):
            for batch in itertools.takewhile(lambda _: not self._groups.is_full, batches):
                self._examine(batch)

    def _add_subtle(self) -> None:
        """Files a difference that no case proves alone, but that the whole run does."""
        if not self._groups.open and (ruling := self._ledger.difference()):
            self._groups.add(ruling)

    def _has_enough(self) -> bool:
        return has_enough(self._ledger.evidence.compared, self._wanted, self._ledger.repeats)

    def _is_hopeless(self) -> bool:
        """Whether too few cases are answered, or the answers cannot be judged."""
        evidence, tried = self._ledger.evidence, self._ledger.evidence.tried
        is_unjudged = evidence.ill_conditioned + evidence.undecided > _MOST_UNJUDGED * tried
        if tried >= _TRIED_BEFORE_GIVING_UP and (self._ledger.opaque or is_unjudged):
            return True
        return is_hopeless(tried, evidence.compared, self._wanted)

    def _batches(self, blocks: Iterable[list[Case]], always: bool) -> Iterator[list[Case]]:
        """Yields the cases in batches, while more are wanted and there is time, or `always`.

        Their size changes how cases travel, but not which are judged: none runs past the count.
        """
        for block in blocks:
            start = 0
            while start < len(block):
                elapsed, compared = time.monotonic() - self._start, self._ledger.evidence.compared
                if not always and self._has_enough():
                    return
                if not always and any(elapsed > s and compared >= n for s, n in self._time_limits):
                    self._out_of_time = True
                    return
                size = self._batch if always else min(self._batch, self._wanted - compared)
                yield block[start : (start := start + size)]
            if not always and (self._has_enough() or self._is_hopeless()):
                return

    def _examine(self, batch: list[Case]) -> None:
        """Judges a batch and counts it. It also sizes the next."""
        began = time.monotonic()
        rulings = self._groups.sort(self._judge.screen(batch))
        seconds = (time.monotonic() - began) / len(batch)
        size = self._check.ready.supply.batch or min(
            min(_BATCH_SECONDS, budget.left() / 8) / seconds,
            _BATCH_BYTES / self._judge.bench.reference.bytes_per_case,
        )
        self._batch = max(1, int(min(size, 100 * len(batch) + self._batch)))
        self._ledger.add(rulings)
        self._check.progress(f"{self._ledger.evidence.compared:,} of {self._wanted:,} cases")
