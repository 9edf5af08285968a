"""Tells an edit that mends a fault from one that only makes up for it, by tracing the port anew."""

from collections.abc import Iterator

from pyml.parity.explain.locate.matching import Grade, Matching, TracedTrial
from pyml.parity.explain.locate.slicing import BackwardSlice
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement

_GIVING = (SiteKind.STORE, SiteKind.RESULT)


def is_offset(before: BackwardSlice, after: Matching) -> bool:
    """Returns whether the sides still part within the edited port, although its output is right.

    They do if an edited statement gives another value than the original's, or if the value that
    was proven wrong is still as it was.
    """
    case = next(case for case in after.failing if case.trial is before.case.trial)
    known = {_identity(event.site.statement) for event in before.case.port.events}
    was_wrong = (
        before.is_proven and before.matching.grade(before.case, before.first_wrong) is Grade.DIFFERS
    )
    fault = _identity(before.first_wrong.site.statement) if was_wrong else None
    for event in _differing(after, case):
        identity = _identity(event.site.statement)
        if identity == fault or identity not in known:
            return True
    return False


def _differing(matching: Matching, case: TracedTrial) -> Iterator[Event]:
    """Yields the port's values that are unequal to a counterpart of their own size."""
    for event in case.port.events:
        if event.site.kind in _GIVING and matching.grade(case, event) is Grade.DIFFERS:
            other = matching.counterpart(case, event)
            if (
                other
                and other.value
                and event.value
                and other.value.array.size == event.value.array.size
            ):
                yield event


def _identity(statement: SourceStatement) -> tuple[str, ...]:
    """Returns what a statement keeps when lines are inserted above it."""
    return statement.place.file, statement.place.function, statement.place.text
