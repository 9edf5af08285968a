"""The faults that reach a user as one message, and the log of those that pyml goes on after."""

import contextlib
import difflib
import logging
from collections.abc import Iterable, Iterator

# Exceptions of a port that no invalid input, and no form of an argument, is the cause of.
FAULTS_OF_CODE = ("NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError")


class ParityError(Exception):
    """Something could not run. The message names the cause and, where known, the remedy."""


class Undecided(ParityError):
    """Something that a verdict rests on cannot be known, so the verdict is inconclusive."""


class Outdated(Exception):
    """The original no longer gives an answer that was reused, so the check must start again."""


class Stalled(Exception):
    """The original hung or crashed on the probe at this place in a batch."""

    def __init__(self, place: int) -> None:
        self.place = place


def log_tolerated() -> None:
    """Logs the exception that is being handled, so that `--verbose` shows it."""
    logging.getLogger(__name__).debug("Going on after this:", exc_info=True)


@contextlib.contextmanager
def tolerated(*kinds: type[BaseException]) -> Iterator[None]:
    """Goes on after an exception of these kinds, as `contextlib.suppress` does, but logs it."""
    try:
        yield
    except kinds:
        log_tolerated()


def reason_of(problem: ParityError | OSError) -> str:
    if isinstance(problem, OSError):
        return f"{problem.filename}: {problem.strerror}"
    return str(problem)


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' for the known word nearest to a mistyped one, else nothing."""
    nearest = difflib.get_close_matches(word[:80], list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
