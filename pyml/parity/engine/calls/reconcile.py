"""Working out by experiment how a port takes its arguments and returns its outputs.

A *line* is one convention, and a *move* is some lines to try together (moves.py). Each real call
gets a *score* for how nearly the sides agree on it under some lines (scores.py).
"""

import heapq
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyml.parity.core.conventions import (
    Conventions,
    Line,
    as_toml,
    changes_a_value,
    gathered,
    meaning,
)
from pyml.parity.core.errors import FAULTS_OF_CODE
from pyml.parity.core.model import Case, Trial
from pyml.parity.engine.calls.moves import Moves
from pyml.parity.engine.calls.routing import Lines
from pyml.parity.engine.calls.scores import AGREES, HALF_RIGHT, Experiment, score

_FEWEST_EXPERIMENTS, _MOST_EXPERIMENTS = 8, 250
_ROUNDS = 12  # the most moves that are adopted
_SAMPLE = 24  # calls on which a move is weighed
_TRIED_ON = 3  # how many failing calls are worked on, and how many moves for each are weighed

RunExperiments = Callable[[Conventions, Sequence[Case]], list[Experiment]]


class Reconciled(NamedTuple):
    """The lines that a check runs with, beside those that the user declared."""

    lines: Lines  # all of them, in the order in which they were found
    proposed: Lines  # those that could hide a mistake, and so are for the user to keep

    @property
    def notes(self) -> list[str]:
        return worked_out([line for line in self.lines if line not in self.proposed], "real calls")


def worked_out(adopted: Sequence[Line], source: str) -> list[str]:
    """Returns the note that tells the user of these adopted lines; none if there are none."""
    written = "; ".join(map(as_toml, gathered(adopted)))
    return [f"Worked out from the {source}: {written}."] if adopted else []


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

    def reconciled(self) -> Reconciled:
        """Returns the fewest lines under which the most calls agree.

        The unlikely ones are kept only if more calls then agree, or if they pass options, without
        which the port answers less.
        """
        likely = self._improved(self._by_name(), only_likely=True)
        lines = self._improved(likely, only_likely=False)
        if lines != likely and len(self.agreeing(lines)) <= len(self.agreeing(likely)):
            texts = [text for _, text in lines[len(likely) :]]
            are_options = "keywords" in texts and not any(t.startswith("index") for t in texts)
            if not are_options or self._answering(lines) <= self._answering(likely):
                lines = likely
        if not any(self._scores(lines, self._sample)):
            # The port fails whatever is tried. Its error is clearest if positions count from 0.
            from_0 = (*lines, *(line for line in self._moves.subscripts if line not in lines))
            errors = [[trial.port.error for trial in self.trials(own)] for own in (lines, from_0)]
            lines = from_0 if errors[0] != errors[1] else lines
        return Reconciled(lines, tuple(n for n in lines if n not in likely or changes_a_value(n)))

    def _by_name(self) -> Lines:
        """Returns the lines that pass the arguments by name, unless their places do better."""
        lines = self._moves.by_name
        is_wanted = lines and self._failing(()) and self._total(lines) >= self._total(())
        return lines if is_wanted else ()

    def _answering(self, lines: Lines) -> int:
        return sum(map(bool, self._scores(lines, self._all)))

    def _improved(self, lines: Lines, only_likely: bool) -> Lines:
        """Returns the lines, with the fewest more under which the most calls agree."""
        start, self._left = len(lines), self._experiments
        for _ in range(_ROUNDS):
            tried = (self._step(lines, number, only_likely) for number in self._failing(lines))
            if (better := next(filter(None, tried), None)) is None:
                break
            lines = better
        # A struct's fields that are passed otherwise go together, and would cost a run each.
        for line in reversed([each for each in lines[start:] if each[1] != "not passed"]):
            fewer = tuple(other for other in lines if other is not line)
            if self._total(fewer) >= self._total(lines):
                lines = fewer
        return lines

    def _is_better(self, tried: Lines, lines: Lines) -> bool:
        """Returns whether the calls score more under `tried`, with no fault of the port hidden."""
        if self._total(tried) <= self._total(lines):
            return False
        # An argument in another shape may only turn a crash into a wrong answer.
        reshapes = any(meaning(line).keys() & {"layout", "listed"} for line in tried[len(lines) :])
        if reshapes and max(self._scores(tried, self._sample)) < HALF_RIGHT:
            return False
        faulty = (n for n in self._sample if self._error(lines, n).startswith(FAULTS_OF_CODE))
        return all(self._error(tried, number) for number in faulty)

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

    def _step(self, lines: Lines, number: int, only_likely: bool) -> Lines | None:
        """Returns the lines with a move that helps this call and raises the total, or None.

        A port may refuse several arguments in turn, so a move that only changes its error is
        followed up with further moves. Those that count the subscripts from 0 are followed first.
        If the call fails all the same, for a reason of its own, such a move may yet help others.
        """
        (now,) = self._scores(lines, [number])
        errors = {self._error(lines, number): lines}  # with the first lines that gave each
        waiting = [(0, 0, lines)]
        while waiting and self._left > 0:
            state, better = heapq.heappop(waiting)[2], []
            for move in self._moves.after(state, self._seen[state, number][1]):
                if (only_likely and not move.is_likely) or set(move.lines) <= set(state):
                    continue
                tried = (*state, *move.lines)
                (found,) = self._scores(tried, [number])
                self._left -= 1 if found else self._refusal_cost
                if found == AGREES and self._is_better(tried, lines):
                    return tried
                if found > now:
                    better.append((found, tried))
                if not found and self._error(tried, number) not in errors:
                    errors[self._error(tried, number)] = tried
                    lacking = len(set(self._moves.subscripts) - set(tried))
                    heapq.heappush(waiting, (lacking, len(errors), tried))
                if self._left <= 0:
                    break
            for _, tried in sorted(better, key=lambda pair: -pair[0])[:_TRIED_ON]:
                if self._is_better(tried, lines):
                    return tried
        further = [*errors.values()][1 : 1 + _TRIED_ON]
        return next((tried for tried in further if self._helps_another(tried, lines, number)), None)

    def _helps_another(self, tried: Lines, lines: Lines, number: int) -> bool:
        """Returns whether the last call that fails as this one does is answered under `tried`."""
        last = [n for n in self._sample if self._error(lines, n) == self._error(lines, number)][-1]
        return any(self._scores(tried, [last])) and self._is_better(tried, lines)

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
