"""What Octave did with a batch of cases, before any convention or channel has read it."""

from collections.abc import Sequence
from typing import NamedTuple

from pyml.parity.core.model import Draw
from pyml.parity.core.values import Array, Value
from pyml.parity.sides.octave.session import Reply

Row = tuple[Value, ...]


class Answer(NamedTuple):
    """One case's part of a batch."""

    returned: Row
    problem: Sequence[str]  # an error's identifier, message and stack; empty if it answered
    draws: tuple[Draw, ...]
    seen: Row  # by each channel
    seconds: float
    size: float  # in bytes, both ways


class BatchAnswers(NamedTuple):
    """A batch, held by the column, since most batches are never taken apart."""

    returned: Sequence[Row]
    problems: dict[int, Sequence[str]]  # by the place of the case
    draws: Sequence[tuple[Draw, ...]]  # empty unless the cases ran one by one
    seen: Sequence[Row]
    seconds: float  # that the calls took
    size: float
    plotted: bool = False
    drew: bool = False  # in a batch whose draws were not logged

    @classmethod
    def read(cls, reply: Reply, count: int, size: int) -> "BatchAnswers":
        """Returns what `pyml_run.m` replied."""
        places = (int(number) - 1 for number in reply["failed"].flat)
        logs = reply["draws"].flat if "draws" in reply else ()
        return cls(
            rows_of(reply["results"], count),
            dict(zip(places, reply["problems"].tolist(), strict=True)),
            [tuple(map(draw_of, log.flat)) for log in logs],
            rows_of(reply["seen"], count),
            float(reply["seconds"].item()),
            size,
            bool(reply.get("plotted")),
            bool(reply.get("drew")),
        )

    @classmethod
    def joined(cls, answers: Sequence[Answer]) -> "BatchAnswers":
        returned, problems, draws, seen, seconds, sizes = zip(*answers, strict=True)
        failed = {place: problem for place, problem in enumerate(problems) if problem}
        return cls(returned, failed, draws, seen, sum(seconds), sum(sizes))

    def split(self) -> list[Answer]:
        """Returns each case's answer, with an equal share of the time and the bytes."""
        count = len(self.returned)
        shares = self.seconds / count, self.size / count
        columns = zip(self.returned, self.draws or [()] * count, self.seen, strict=True)
        return [
            Answer(returned, self.problems.get(place, ()), draws, seen, *shares)
            for place, (returned, draws, seen) in enumerate(columns)
        ]


def rows_of(columns: Array, count: int) -> list[Row]:
    """Returns a tuple for each case, from Octave's cell for each output."""
    lists = [column.ravel().tolist() for column in columns.flat]
    return list(zip(*lists, strict=True)) if lists else [()] * count


def draw_of(logged: dict[str, Value]) -> Draw:
    low, high = logged["bounds"].astype(int).ravel().tolist()
    return Draw(logged["kind"], logged["values"], (low, high))
