"""A pool of workers under a new process, so that they inherit nothing from the caller's.

A test suite may have patched any library. A new Python for each worker would do too, but the pairs
of a library spend a worker each, and only forked ones come with pyml imported and Octave running.
"""

import contextlib
import logging
import multiprocessing
import signal
from collections.abc import Generator, Sequence
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Pair, Result, Settings
from pyml.parity.engine.workers import Task, WorkerPool, log_to, start_without_main


class _Supervisor(NamedTuple):
    process: BaseProcess
    pipe: Any


class PoolApart:
    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs
        self._supervisor: _Supervisor | None = None

    def run(
        self, pairs: Sequence[Pair], settings: Settings, task: Task
    ) -> Generator[tuple[int, Result], None, None]:
        """Yields each pair's place and result, as it finishes. To close it ends the rest."""
        self._supervisor = self._supervisor or self._started()
        pipe, left = self._supervisor.pipe, len(pairs)
        try:
            pipe.send((pairs, settings, task))
            while left:
                if isinstance(message := pipe.recv(), logging.LogRecord):
                    logging.getLogger(message.name).handle(message)
                else:
                    left -= 1
                    yield message
        except (EOFError, OSError):
            raise ParityError("the process that runs the pairs has ended") from None
        finally:
            if left:
                self.close()

    def close(self) -> None:
        if supervisor := self._supervisor:
            self._supervisor = None
            with contextlib.suppress(OSError):  # a fork of this process may hold the pipe open
                supervisor.pipe.send(None)
            supervisor.pipe.close()
            supervisor.process.join()

    def _started(self) -> _Supervisor:
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe()
        level = logging.getLogger("pyml").getEffectiveLevel()
        process = context.Process(target=_supervise, args=(far_end, self._jobs, level))
        start_without_main(process)
        far_end.close()
        return _Supervisor(process, pipe)


def _supervise(pipe: Connection, jobs: int | None, log_level: int) -> None:
    """Runs the pairs that it is sent, until it is told to stop or its parent has ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log_to(pipe, log_level)

    def stop_if_told(*_: object) -> None:
        if pipe.poll():
            raise EOFError

    pool = WorkerPool(jobs, expects_more=True)
    with pool, contextlib.suppress(EOFError, ConnectionError):
        for pairs, settings, task in iter(pipe.recv, None):
            for finished in pool.run(pairs, settings, stop_if_told, task):
                pipe.send(finished)
