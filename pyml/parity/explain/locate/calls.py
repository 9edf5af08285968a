"""The call of a library's function within which two statements part, and its rows in the guide."""

import re
from collections.abc import Iterator, Sequence

from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.expressions import expression_of
from pyml.parity.core.values import is_sparse
from pyml.parity.explain.locate.matching import Grade, Matching, TracedTrial
from pyml.parity.explain.locate.numbers import Numbers, numbers_of, same
from pyml.parity.explain.locate.trace import Event, SiteKind, value_of
from pyml.parity.idioms.calls import fitting, patterns_of
from pyml.parity.idioms.rows import Row

_MOST_ROWS = 2
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def lacking_call(matching: Matching, case: TracedTrial, statement: Event) -> Event | None:
    """Returns the original's call of a library, if the port has all before it but not its result.

    `statement` is the event of the statement that holds the call.
    """
    parts = (part for part in statement.parts if part.value and not case.is_ported(part))
    read = (source for source in statement.sources if source.value and source.site.writes)
    first = next(parts, statement if matching.lacks(case, statement) else None)
    is_fed = all(map(case.is_ported, read))
    return first if first and is_fed and _is_of_a_library(first, statement) else None


def parting_calls(
    matching: Matching, case: TracedTrial, original: Event, port: Event
) -> tuple[str, str] | None:
    """Returns the names of two library functions that gave other answers for the same arguments."""
    call = lacking_call(matching, case, original)
    given = call and _values(call.site.arguments, original)
    if not (call and given):
        return None
    for own in (port, *reversed(port.parts)):  # the outer call first
        if _is_of_a_library(own, port) and matching.grade(case, own) is not Grade.MATCHED:
            arguments = _values(own.site.arguments, port)
            options = [v for text in own.site.options for v in _values([text], port) or ()]
            is_whole = own is port and call.site.kind is not SiteKind.PART
            is_sized = own.value and call.value and own.value.array.size == call.value.array.size
            # An inner call stands for the original's outermost only if its result is passed on.
            is_passed_on = own.value and port.value and own.value.key == port.value.key
            is_sized = is_sized and (is_passed_on or call.site.kind is SiteKind.PART)
            if arguments and (is_whole or is_sized) and _are_same(case, given, arguments, options):
                return call.site.call, own.site.call
    return None


def rows_for(call: Event) -> list[Row]:
    """Returns the guide's rows for a call of the original's: those that it fits, traps first."""
    statement = call.site.statement
    assert statement.syntax
    nodes = parser.descendants(statement.syntax[1], "function_call")
    written = [e for e in map(expression_of, nodes) if e.label == call.site.call]
    results = len(parser.inside(statement.syntax[1], "multioutput_variable"))
    count = 1 if call.site.kind is SiteKind.PART else results
    patterns = [pattern for each in written for pattern, _ in fitting(each, count)]
    patterns.sort(
        key=lambda pattern: (not pattern.is_whole, -pattern.detail, not pattern.row.wrong)
    )
    rows = [pattern.row for pattern in patterns or patterns_of(call.site.call)[:1]]
    given = {_class_of(event.raw) for event in (call, *call.sources, *call.parts)}
    fit = (row for row in rows if row.head == call.site.call and row.classes <= given)
    return [*dict.fromkeys(fit)][:_MOST_ROWS]


def _class_of(value: object) -> str:
    """Returns the word that the inputs language has for a value's class."""
    if isinstance(value, str) or is_sparse(value):
        return "char" if isinstance(value, str) else "sparse"
    return str(getattr(value, "dtype", "")).replace("float32", "single")


def _is_of_a_library(call: Event, statement: Event) -> bool:
    """Whether this is the result of a call, and of no subscript or function of the side's own."""
    name = call.site.call
    entered = (s for s in statement.sources if s.site.kind is SiteKind.EXIT)
    is_own = any(source.site.statement.place.function == name for source in entered)
    return bool(name) and name not in call.frame.writers and not is_own


def _values(arguments: Sequence[str], statement: Event) -> list[Numbers] | None:
    """Returns the value of each of these arguments; None if any is not known."""
    found = [*_each_value(arguments, statement)]
    return [value for value in found if value] if all(found) else None


def _each_value(arguments: Sequence[str], statement: Event) -> Iterator[Numbers | None]:
    for text in arguments:
        yield (
            numbers_of(float(text)) if _NUMBER.fullmatch(text) else value_of(statement.named(text))
        )


def _are_same(
    case: TracedTrial, original: list[Numbers], port: list[Numbers], options: list[Numbers]
) -> bool:
    """Whether each side's arguments are the other's, in any order. The port may add keywords."""
    is_passed = all(any(same(a, b, case.ulps) for b in (*port, *options)) for a in original)
    return is_passed and all(any(same(a, b, case.ulps) for a in original) for b in port)
