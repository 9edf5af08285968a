"""Working out by experiment how a port takes its arguments and returns its outputs.

A *line* is one convention, and a *move* is some lines to try together (moves.py). Each real call
gets a *score* for how nearly the sides agree on it under some lines (scores.py).
"""

import heapq
from collections.abc import Callable, Sequence

from pyml.parity.core.conventions import Conventions, as_toml
from pyml.parity.core.model import Case, Trial
from pyml.parity.engine.calls.moves import Lines, Moves
from pyml.parity.engine.calls.scores import AGREES, Experiment, score

_FEWEST_EXPERIMENTS, _MOST_EXPERIMENTS = 8, 250
_ROUNDS = 8  # the most moves that are adopted
_SAMPLE = 24  # calls on which a move is weighed
_TRIED_ON = 3  # how many failing calls are worked on, and how many moves for each are weighed

RunExperiments = Callable[[Conventions, Sequence[Case]], list[Experiment]]


def worked_out(learnt: Lines) -> list[str]:
    """Returns the note that tells the user of these adopted lines; none if there are none."""
    names: dict[str, list[str]] = {}
    for key, text in learnt:
        names.setdefault(text, []).append(key)
    written = "; ".join(as_toml((", ".join(keys), text)) for text, keys in names.items())
    return [f"Worked out from the real calls: {written}."] if learnt else []


class Reconciler:
    """A greedy search for lines of conventions. A call is known by its place in `moves.cases`."""

    def __init__(self, moves: Moves, run: RunExperiments, experiments: float) -> None:
        """`experiments` is how many calls of the port can be afforded."""
        self._moves, self._run = moves, run
        self._experiments = self._left = min(
            max(experiments, _FEWEST_EXPERIMENTS), _MOST_EXPERIMENTS
        )
        # However slow a port is to answer, it mostly refuses an argument at once.
        self._refusal_cost = max(self._experiments / _MOST_EXPERIMENTS, 1 / 8)
        self._seen: dict[tuple[Lines, int], tuple[float, Experiment]] = {}
        self._all = range(len(moves.cases))
        self._sample = sorted({*self._all[:4], *self._all[:: len(self._all) // _SAMPLE + 1]})

    def trials(self, lines: Lines) -> list[Trial]:
        """Returns what both sides did with every call under these lines."""
        self._scores(lines, self._all)
        return [self._seen[lines, number][1].trial for number in self._all]

    def agreeing(self, lines: Lines) -> list[int]:
        """Returns the numbers of the calls on which the sides roughly agree under these lines."""
        return [n for n, found in enumerate(self._scores(lines, self._all)) if found == AGREES]

    def improved(self, lines: Lines, safely: bool) -> Lines:
        """Returns the lines, with the fewest more under which the most calls agree.

        With `safely`, only moves that cannot hide a mistake are tried.
        """
        start, self._left = len(lines), self._experiments
        for _ in range(_ROUNDS):
            tried = (self._step(lines, number, safely) for number in self._failing(lines))
            if (better := next(filter(None, tried), None)) is None:
                break
            lines = better
        for line in reversed(lines[start:]):
            fewer = tuple(other for other in lines if other is not line)
            if self._total(fewer) >= self._total(lines):
                lines = fewer
        if not any(self._scores(lines, self._sample)):
            # The port fails whatever is tried. Its error is clearest if positions count from 0.
            lines += tuple(line for line in self._moves.subscripts if line not in lines)
        return lines

    def _failing(self, lines: Lines) -> list[int]:
        """Returns the numbers of a few failing calls: the smallest for each way of failing.

        They are added to the sample on which moves are weighed.
        """
        for numbers in (self._sample, self._all):
            first: dict[tuple[float, str], int] = {}
            for number, found in zip(numbers, self._scores(lines, numbers), strict=True):
                if found < AGREES:
                    first.setdefault((found, self._error(lines, number)[:25]), number)
            if failing := [*first.values()][:_TRIED_ON]:
                self._sample = sorted({*self._sample, *failing})
                return failing
        return []

    def _step(self, lines: Lines, number: int, safely: bool) -> Lines | None:
        """Returns the lines with a move that helps this call and raises the total, or None.

        A port may refuse several arguments in turn, so a move that only changes its error is
        followed up with further moves. Those that count the subscripts from 0 are followed first.
        """
        (now,), total = self._scores(lines, [number]), self._total(lines)
        errors = {self._error(lines, number)}
        waiting = [(0, 0, lines)]
        while waiting and self._left > 0:
            state, better = heapq.heappop(waiting)[2], []
            for move in self._moves.after(state, self._seen[state, number][1]):
                if (safely and not move.is_safe) or set(move.lines) <= set(state):
                    continue
                tried = (*state, *move.lines)
                (found,) = self._scores(tried, [number])
                self._left -= 1 if found else self._refusal_cost
                if found == AGREES and self._total(tried) > total:
                    return tried
                if found > now:
                    better.append((found, tried))
                if not found and self._error(tried, number) not in errors:
                    errors.add(self._error(tried, number))
                    lacking = len(set(self._moves.subscripts) - set(tried))
                    heapq.heappush(waiting, (lacking, len(errors), tried))
                if self._left <= 0:
                    break
            for _, tried in sorted(better, key=lambda pair: -pair[0])[:_TRIED_ON]:
                if self._total(tried) > total:
                    return tried
        return None

    def _total(self, lines: Lines) -> float:
        """Returns the sum of the scores of the sample of calls under these lines."""
        return sum(self._scores(lines, self._sample))

    def _error(self, lines: Lines, number: int) -> str:
        """Returns the port's error on a call that has been run under these lines; empty if none."""
        return self._seen[lines, number][1].trial.port.error

    def _scores(self, lines: Lines, numbers: Sequence[int]) -> list[float]:
        """Returns the score of each of these calls under these lines, running the new ones."""
        if new := [number for number in numbers if (lines, number) not in self._seen]:
            cases = [self._moves.cases[number] for number in new]
            experiments = self._run(self._moves.declared.extended(lines), cases)
            for number, each in zip(new, experiments, strict=True):
                self._seen[lines, number] = score(each), each
        return [self._seen[lines, number][0] for number in numbers]
