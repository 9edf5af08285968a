"""Checks pairs side by side for a caller that asks for one result at a time, as pytest does."""

from collections.abc import Generator, Iterable

from pyml.parity.app.checking import checked
from pyml.parity.core.model import Pair, Result, Settings
from pyml.parity.engine.apart import PoolApart


class Lookahead:
    """Pairs are told apart by identity, since two files may declare equal ones."""

    def __init__(self, settings: Settings, jobs: int | None) -> None:
        self._settings, self._jobs, self._pool = settings, jobs, PoolApart(jobs)
        self._run: Generator[tuple[int, Result], None, None] | None = None
        self._places: dict[int, int] = {}  # in that run, by the id of each pair yet to be asked for
        self._finished: dict[int, Result] = {}  # by place

    def result(self, pair: Pair, following: Iterable[Pair]) -> Result:
        """Returns a pair's result. If it has yet to start, those that follow start with it."""
        if id(pair) not in self._places:
            self._start([pair] if self._jobs == 1 else [pair, *following])
        assert self._run
        place = self._places.pop(id(pair))
        try:
            while place not in self._finished:
                self._finished.update([next(self._run)])
        except BaseException:  # the run has ended with it, so the next pair starts another
            self._places.clear()
            raise
        return self._finished.pop(place)

    def close(self) -> None:
        self._pool.close()

    def _start(self, pairs: list[Pair]) -> None:
        if self._run:
            self._run.close()
        self._run = self._pool.run(pairs, self._settings, checked)
        self._places = {id(pair): place for place, pair in enumerate(pairs)}
        self._finished.clear()
