"""Many pairs over worker processes, each watched so that no port can hang or kill the run."""

import collections
import contextlib
import functools
import importlib
import logging
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, NoReturn, Self, cast

from pyml.parity.core.errors import ParityError, tolerated
from pyml.parity.core.model import Pair, Result, Settings
from pyml.parity.sides import confinement
from pyml.parity.sides.folder import watching
from pyml.parity.sides.octave import process

_log, _PACKAGE_LOG = logging.getLogger(__name__), logging.getLogger("pyml")
_GRACE = 2.0  # for a port to notice its own deadline
_IMPORT_PATIENCE = 30.0
_INHERITED = ("verify", "calls.real", "differences.witnesses")  # by a spent worker's successor

Report = Callable[..., Any]  # it returns something only for a `Question`
Task = Callable[[Pair, Settings, Report], Result]  # it is pickled, so not a lambda


class Question(NamedTuple):
    """News after which a task waits, and gets what the supervisor's `progress` returns."""

    prompt: str


def _verify(pair: Pair, settings: Settings, progress: Report) -> Result:
    """Checks a pair. The import is late, so that Octave starts before NumPy is loaded."""
    from pyml.parity.engine.verify import verify

    return verify(pair, settings, progress)


def run_pairs(
    pairs: Sequence[Pair],
    settings: Settings,
    jobs: int | None = None,
    progress: Report | None = None,
    task: Task = _verify,
) -> Iterator[Result]:
    """Yields results in the order of the pairs, each as soon as it and those before it
    are ready.
    """
    done: dict[int, Result] = {}
    wanted = 0
    with WorkerPool(jobs) as pool:
        for number, result in pool.run(pairs, settings, progress, task):
            done[number] = result
            while wanted in done:
                yield done.pop(wanted)
                wanted += 1


@dataclass(frozen=True)
class _Job:
    number: int
    pair: Pair
    settings: Settings
    task: Task
    announcing: bool = False  # each input is reported before the port gets it


class _Done(NamedTuple):
    result: Result
    is_spent: bool  # the port used a library whose settings the next port would inherit
    octave: process.Past | None  # that of the Octave which a spent worker gives back


class WorkerPool:
    """Workers that stay warm, each with its Octave, until the pool is closed.

    One that `expects_more` runs has a successor ready for a spent worker, though no pair waits yet.
    """

    def __init__(self, jobs: int | None = None, expects_more: bool = False) -> None:
        self._expects_more = expects_more
        self._size = jobs or min(os.cpu_count() or 1, 8)
        # Forking is quicker, but Windows lacks it and the libraries of macOS do not survive it.
        self._forks = sys.platform == "linux" and hasattr(os, "fork")
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._dismiss(self._workers[:])

    def run(
        self,
        pairs: Sequence[Pair],
        settings: Settings,
        progress: Report | None = None,
        task: Task = _verify,
    ) -> Generator[tuple[int, Result], None, None]:
        """Yields each pair's place and result, as it finishes. They start in the order given.

        `progress` gets the pair, then whatever its task reports; now and then, the pair alone.
        """
        waiting = collections.deque(_Job(n, pair, settings, task) for n, pair in enumerate(pairs))
        self._dismiss([worker for worker in self._workers if not worker.process.is_alive()])
        try:
            while busy := self._hand_out(waiting):
                wait([worker.pipe for worker in busy], 0.2)
                finished = [
                    pair for worker in busy for pair in self._attend(worker, waiting, progress)
                ]
                self._hand_out(waiting)  # so that none idles while a result is shown
                yield from finished
        finally:
            self._dismiss([worker for worker in self._workers if worker.job])

    def _hand_out(self, waiting: collections.deque[_Job]) -> list["_Worker"]:
        """Gives waiting jobs to idle or new workers, and returns all those that are busy."""
        for worker in self._workers:
            if waiting and not worker.job:
                worker.begin(waiting.popleft())
        while waiting and len(self._workers) < self._size:
            self._workers.append(_Worker(self._forks))
            self._workers[-1].begin(waiting.popleft())
        return [worker for worker in self._workers if worker.job]

    def _attend(
        self, worker: "_Worker", waiting: collections.deque[_Job], progress: Report | None
    ) -> Iterator[tuple[int, Result]]:
        """Yields a worker's result if it has one.

        A worker that died or hung is replaced, and its job retried.
        """
        job = worker.job
        assert job
        if progress:
            progress(job.pair)
        if done := worker.collect(progress):
            if done.is_spent and (waiting or self._expects_more) and self._forks:
                self._succeed(worker, done.octave, needs_octave=not job.settings.replay)
            elif done.is_spent:
                self._dismiss([worker])
            yield job.number, done.result
        elif fault := worker.fault():
            self._dismiss([worker], patience=0)
            if job.announcing:
                when = f"for {worker.input}" if worker.input else "while the port was imported"
                yield job.number, _error(job, f"{fault} {when}")
            else:  # once more, slowly, to learn which input it was, if it was the port as written
                settings = replace(job.settings, experiments=False)
                waiting.appendleft(replace(job, settings=settings, announcing=True))

    def _succeed(self, spent: "_Worker", past: process.Past | None, needs_octave: bool) -> None:
        """Replaces a worker by one that need neither import pyml nor start an Octave.

        The pairs of a library tend to spend a worker each, so from here on the Octave is lent.
        """
        octave = spent.take_back(past)
        self._dismiss([spent])
        if needs_octave and not octave:
            with tolerated(ParityError):  # the check reports it
                octave = process.acquire()
        for name in _INHERITED:
            importlib.import_module(f"pyml.parity.engine.{name}")
        self._workers.append(_Worker(self._forks, octave))

    def _dismiss(self, workers: list["_Worker"], patience: float = 0.7) -> None:
        """Ends these workers, killing any that has not left after `patience` seconds."""
        for worker in workers:
            self._workers.remove(worker)
            worker.process.terminate()
        deadline = time.monotonic() + patience
        for worker in workers:
            worker.await_end(max(deadline - time.monotonic(), 0))


class _Worker:
    def __init__(self, forks: bool, octave: process.Process | None = None) -> None:
        """`octave` is lent to it, and is closed with it unless it is taken back."""
        self.job: _Job | None = None
        self._octave = octave
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        self._beats = context.RawArray("q", 2)
        # All its temporary files go here, so that none is left if it has to be killed.
        self._folder = tempfile.mkdtemp("", "pyml-", process.shared_folder())
        self.pipe, far_end = context.Pipe()
        lent = [octave.scratch] if octave else []
        given = far_end, self._beats, self._folder, lent, _PACKAGE_LOG.getEffectiveLevel()
        self.process = context.Process(target=_work, args=given)
        if forks:
            with process.lending(octave):
                self.process.start()
        else:
            start_without_main(self.process)
        far_end.close()

    def begin(self, job: _Job) -> None:
        self.job, self.input = job, ""
        self._beat = self._first_beat = self._beats[0]
        self._since = time.monotonic()
        with contextlib.suppress(OSError):  # `fault` reports a worker that died
            self.pipe.send(job)

    def collect(self, progress: Report | None) -> _Done | None:
        """Passes on the worker's log records and progress, and returns its result once that has
        come.
        """
        assert self.job
        while (message := self._message()) is not None:
            if isinstance(message, _Done):
                self.job = None
                return message
            if isinstance(message, logging.LogRecord):
                message.msg = f"{self.job.pair.name}: {message.msg}"
                logging.getLogger(message.name).handle(message)
            elif isinstance(message, str):
                self.input = message
            elif isinstance(message, Question):
                answer = progress(self.job.pair, message) if progress else None
                with contextlib.suppress(OSError):  # `fault` reports a worker that died
                    self.pipe.send(answer)
            elif progress:
                progress(self.job.pair, *message)
        return None

    def _message(self) -> Any:
        with contextlib.suppress(EOFError, OSError):
            return self.pipe.recv() if self.pipe.poll() else None

    def fault(self) -> str:
        """Returns what went wrong, if the process died or a call of the port has overrun; else
        nothing.
        """
        assert self.job
        if not self.process.is_alive():
            return f"Python crashed or exited (status {self.process.exitcode})"
        if self._beats[0] != self._beat or not self._beats[1]:
            self._beat, self._since = self._beats[0], time.monotonic()
        timeout = self.job.settings.timeout
        limit = max(timeout, _IMPORT_PATIENCE) if self._beat == self._first_beat else timeout
        if time.monotonic() - self._since > limit + _GRACE:
            return f"the port gave no answer within {limit:g} s"
        return ""

    def take_back(self, past: process.Past | None) -> process.Process | None:
        """Returns the Octave that it was lent, if it has given that back with this past."""
        if not (past and self._octave):
            return None
        octave, self._octave = self._octave, None
        octave.past = past
        return octave

    def await_end(self, patience: float) -> None:
        """Waits for the process to end, kills it if it does not, and removes its
        temporary folder.
        """
        self.process.join(patience)
        if self.process.is_alive():
            import psutil

            with contextlib.suppress(psutil.Error):
                hosts = psutil.Process(self.process.pid).children()
                self.process.kill()
                psutil.wait_procs(hosts, 0.5)  # they clean up when they lose the worker
            self.process.join()
        self.pipe.close()
        if self._octave:
            self._octave.close()
        shutil.rmtree(self._folder, ignore_errors=True)


def _error(job: _Job, reason: str) -> Result:
    pair = job.pair
    return Result(pair.name, "error", reason, job.settings.seed or 0, original=pair.original)


def start_without_main(spawned: BaseProcess) -> None:
    """Starts a new Python, which would otherwise run the user's main script again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        spawned.start()
    finally:
        sys.modules["__main__"] = main


def log_to(pipe: Connection, level: int) -> None:
    """Sends all that pyml logs in this process to the one that started it."""
    _PACKAGE_LOG.handlers, _PACKAGE_LOG.propagate = [_ToSupervisor(cast(Any, pipe))], False
    _PACKAGE_LOG.setLevel(level)


class _ToSupervisor(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        pipe: Any = self.queue
        pipe.send(record)


def _work(pipe: Connection, beats: Any, folder: str, lent: list[Path], log_level: int) -> None:
    """The main function of a worker: it confines itself, and carries out jobs until its pipe
    closes.
    """
    log_to(pipe, log_level)
    tempfile.tempdir = folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # compiled code prints past sys.stdout
        os.dup2(nowhere, stream)
    with contextlib.suppress(EOFError):
        while True:
            job = pipe.recv()
            confinement.confine_process([Path(folder), *lent], job.pair.folder)
            pipe.send(_carry_out(job, pipe, beats))
    confinement.exempt(_end_with_parent, folder)


def _carry_out(job: _Job, pipe: Connection, beats: Any) -> _Done:
    """Returns the result of one job. A failure of pyml itself becomes the verdict "error"."""
    if not job.settings.replay:
        process.warm_up()  # before NumPy is imported
    from pyml.parity.sides.port.guard import Heartbeat
    from pyml.parity.sides.port.surroundings import Surroundings

    Heartbeat.beats, Heartbeat.announce = beats, pipe.send if job.announcing else None
    try:
        result = job.task(job.pair, job.settings, functools.partial(_report, pipe))
    except (Exception, KeyboardInterrupt) as problem:
        _log.debug("pyml itself failed", exc_info=True)
        result = _error(job, f"pyml itself failed: {type(problem).__name__}: {problem}")
    is_spent = bool(Surroundings.other_libraries)
    return _Done(result, is_spent, process.give_back() if is_spent else None)


def _report(pipe: Connection, *news: object) -> Any:
    """Sends a task's news to the supervisor, and returns the answer if it is a question."""
    is_question = bool(news) and isinstance(news[0], Question)
    pipe.send(news[0] if is_question else news)
    return pipe.recv() if is_question else None


def _leave(*_: object) -> NoReturn:
    """Ends a worker that was told to stop, after closing its Octaves."""
    with watching(None):  # the signal may have come inside a port
        process.close_all()
    os._exit(0)


def _end_with_parent(folder: str) -> NoReturn:
    """Waits for the supervisor to end, and then removes this worker's folder and exits."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
