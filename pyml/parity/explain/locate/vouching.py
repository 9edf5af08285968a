"""Whether an edit that cures the output mends the fault, by the traces before and after it."""

from collections.abc import Iterator

from pyml.parity.explain.locate.matching import Grade, Matching, TracedTrial
from pyml.parity.explain.locate.slicing import BackwardSlice
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement
from pyml.parity.explain.patch import Patch
from pyml.parity.explain.transforms import SEVERAL

_GIVING = (SiteKind.STORE, SiteKind.RESULT)


def is_offset(before: BackwardSlice, after: Matching) -> bool:
    """Returns whether the sides still part within the edited port, although its output is right.

    They do if an edited statement gives another value than the original's, or if the value that
    was proven wrong is still as it was.
    """
    case = next(case for case in after.failing if case.trial is before.case.trial)
    known = _statements(before.case)
    grade = before.matching.grade(before.case, before.first_wrong)
    was_wrong = before.is_proven and grade is Grade.DIFFERS
    fault = _identity(before.first_wrong.site.statement) if was_wrong else None
    parting = {_identity(event.site.statement) for event in _differing(after, case)}
    return fault in parting or not parting <= known


def is_tested(before: Matching, after: Matching, patch: Patch) -> bool:
    """Returns whether the cases could have refuted an edit that was only guessed.

    They could if its line now gives a value of the original's that none gives by chance, or if
    the line ran on several different values. Anything can be fitted to one.
    """
    for old, new in zip(before.failing, after.failing, strict=True):
        known = _statements(old)
        edited = (e for e in new.port.events if _identity(e.site.statement) not in known)
        for event in (e for e in edited if e.site.kind in _GIVING and e.value):
            is_new = (
                event.value and event.value.is_distinctive and not old.in_port.find(event.value)
            )
            if is_new and after.grade(new, event) is Grade.MATCHED:
                return True
    inputs = {_inputs(case, patch) for case in before.cases} - {None}
    return len(inputs) >= SEVERAL and len(before.failing) > 1


def _inputs(case: TracedTrial, patch: Patch) -> object:
    """Returns what the edited lines read in a case; None if they did not run.

    Lines that read no number are as varied as the cases are.
    """
    events = [
        event
        for event in case.port.events
        if (place := event.site.statement.place).file == patch.routine.file
        if any(place.line <= line <= place.last_line for line in patch.lines)
    ]
    sources = (source for event in events for source in event.sources if source.site.writes)
    read = frozenset(source.value.key for source in sources if source.value)
    return read or (case if events or patch.old is not patch.routine.node else None)


def _differing(matching: Matching, case: TracedTrial) -> Iterator[Event]:
    """Yields the port's values that are unequal to a counterpart of their own size."""
    for event in case.port.events:
        if event.site.kind in _GIVING and matching.grade(case, event) is Grade.DIFFERS:
            other = matching.counterpart(case, event)
            own, wanted = event.value, other and other.value
            if own and wanted and own.array.size == wanted.array.size:
                yield event


def _statements(case: TracedTrial) -> set[tuple[str, ...]]:
    return {_identity(site.statement) for site in case.port.of}


def _identity(statement: SourceStatement) -> tuple[str, ...]:
    """Returns what a statement keeps when lines are inserted above it."""
    return statement.place.file, statement.place.function, statement.place.text
