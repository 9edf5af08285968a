"""One case's draws, handed out in order to whoever asks for the same kind and amount."""

import math
from typing import NoReturn

import numpy as np

from pyml.parity.core.model import Draw
from pyml.parity.core.values import Array

Shape = tuple[int, ...]

NOUNS = {
    "rand": "uniform number",
    "randn": "normal number",
    "rande": "exponential number",
    "randg": "gamma number",
    "randp": "Poisson number",
}


class DrawMismatch(Exception):
    """Stops a port that asks for something Octave did not draw."""


class Tape:
    """Values are independent and alike, so any one-to-one way of dealing them is a fair test.

    That allows a port to join whole draws or to split one, but never to straddle two.
    """

    def __init__(self, draws: tuple[Draw, ...]) -> None:
        self.draws = [draw for draw in draws if draw.values.size]
        self.position = 0
        self.dealt = 0  # values already given from a draw that is being split
        self.first_piece = ""
        self.fault = ""
        self.regrouped = ""
        self.is_reversed = False

    def take(self, kind: str, shape: Shape, span: int = 0) -> Array:
        """The next values. Those of randi, which has `span` possible ones, start from 0."""
        count = math.prod(shape)
        if count == 0:
            return np.empty(shape)
        run = self._run(kind, span, count)
        if not run:
            self.refuse(_describe(kind, shape, span))
        head = run[0].values
        if len(run) == 1 and _squeezed(head.shape) == _squeezed(shape):
            self.position += 1
            return _from_zero(run[0]).reshape(shape)

        asked = _describe(kind, shape, span)
        self.is_reversed |= len(run) == 1 and shape == head.shape[::-1]
        self.regrouped = self.regrouped or self._contrast(asked)
        if count < head.size:
            self.first_piece = self.first_piece or asked
            piece = head.T.flat[self.dealt : self.dealt + count] - run[0].bounds[0]
            self.dealt += count
            if self.dealt == head.size:
                self.position, self.dealt, self.first_piece = self.position + 1, 0, ""
            return piece.reshape(shape)

        self.position += len(run)
        joined = np.concatenate([_from_zero(draw).ravel("F") for draw in run])
        side_by_side = shape == (head.size, len(run)) and (
            head.shape[0] > 1 or len(run) != head.size
        )
        return joined.reshape(shape, order="F" if side_by_side else "C")

    def permutation(self, n: int, count: int) -> Array:
        """The first `count` of a random order of 0..n-1."""
        if count == 0:
            return np.empty(0, np.int64)
        head = self._head()
        if head is None or head.kind != "randperm" or head.bounds[1] != n:
            self.refuse(_describe("randperm", (count,), n))
        drawn = _from_zero(head).ravel().astype(np.int64)
        if count != drawn.size and n not in (count, drawn.size):
            self.refuse(_describe("randperm", (count,), n))
        self.position += 1
        if count <= drawn.size:
            return drawn[:count]
        # Left in order, the rest would pass for a sorted setdiff in the original.
        rest = np.setdiff1d(np.arange(n), drawn)
        keys = np.random.PCG64(drawn).random_raw(rest.size)
        return np.concatenate([drawn, rest[np.argsort(keys)]])

    def refuse(self, asked: str) -> NoReturn:
        self.fault = self.fault or self._contrast(self.first_piece or asked)
        raise DrawMismatch(self.fault)

    def verdict(self) -> str:
        """What went wrong, now that the port has ended; empty if nothing did."""
        if self.fault or self.position == len(self.draws):
            return self.fault
        return self._contrast(self.first_piece or "nothing" + " more" * bool(self.position))

    def _head(self) -> Draw | None:
        return None if self.position == len(self.draws) else self.draws[self.position]

    def _run(self, kind: str, span: int, count: int) -> list[Draw]:
        """The draws that supply `count` values, or none if they do not line up."""
        run: list[Draw] = []
        held = -self.dealt
        for index in range(self.position, len(self.draws)):
            draw = self.draws[index]
            if draw.kind != kind or _span(draw) != span:
                break
            run.append(draw)
            held += draw.values.size
            if held >= count:
                return run if held == count or len(run) == 1 else []
            if self.dealt:
                break
        return []

    def _contrast(self, asked: str) -> str:
        head = self._head()
        if head is not None:
            drawn = _describe(head.kind, head.values.shape, _span(head))
            return (
                f"random draw {self.position + 1} of {len(self.draws)}: "
                f"Octave drew {drawn} with {head.kind}, but the port drew {asked}"
            )
        if self.draws:
            return (
                f"random draw {self.position + 1}: "
                f"Octave stopped after draw {self.position}, but the port drew {asked}"
            )
        return f"random draw 1: Octave drew no random numbers, but the port drew {asked}"


def _span(draw: Draw) -> int:
    low, high = draw.bounds
    return int(high - low + 1) if draw.kind in ("randi", "randperm") else 0


def _from_zero(draw: Draw) -> Array:
    """A fresh array, so that the port may write into it."""
    return np.subtract(draw.values, draw.bounds[0], order="C")


def _squeezed(shape: Shape) -> Shape:
    return tuple(size for size in shape if size != 1)


def _describe(kind: str, shape: Shape, span: int) -> str:
    count = math.prod(shape)
    if kind == "randperm":
        return f"a permutation of {span}" if count == span else f"{count} distinct out of {span}"
    amount = "x".join(map(str, shape)) if len(_squeezed(shape)) > 1 else str(count)
    plural = "s" * (count != 1)
    if kind == "randi":
        return f"{amount} integer{plural} from a range of {span}"
    return f"{amount} {NOUNS[kind]}{plural}"
