"""Whole statements of the original in Python: assignments, conditions, loops and early returns."""

import ast
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyml.parity.core.matlab.expressions import Expression, expression_of
from pyml.parity.explain.locate.matching import Matching
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement
from pyml.parity.explain.translate.translator import Term, Translator, targets_in, value_in
from pyml.parity.idioms.rows import Row

_MOST = 4  # ways to write one statement


class Translation(NamedTuple):
    """Python text, and the row of the guide that gave its form."""

    text: str
    row: Row | None = None


def code_of(term: Term) -> Translation:
    return Translation(ast.unparse(term.code), term.row)


def values(translator: Translator) -> Iterator[Translation]:
    """Yields what a statement assigns or tests. For a loop, that is what it runs over."""
    expression = value_in(translator.statement)
    if expression and expression.kind == "range" and translator.statement.is_loop:
        forms = ("range(A - 1, B)", "range(A, B + 1)")
        if len(expression.operands) == 3:
            forms = ("range(A - 1, C, B)", "range(A, C + 1, B)")
            forms += ("range(A - 1, C - 2, B)", "range(A, C - 1, B)")  # type: ignore[assignment]
        ends = list(map(translator.terms, expression.operands))
        yield from (code_of(term) for form in forms for term in translator.formed(form, ends))
        return
    for term in translator.value():
        yield from map(code_of, translator.for_the_port(term))


def lacking_parts(translator: Translator) -> Iterator[Translation]:
    """Yields the parts of a statement's value that the port's own statement does not compute.

    A part is not taken without a call around it that other cases may need.
    """
    expression = value_in(translator.statement)
    parts = [*expression.walk()] if expression else []
    idle = (part for part in parts if translator.is_idle(part, translator.wanted(part)))
    enclosed = [operand for part in idle for operand in part.operands]
    for part in parts[1:]:
        if part.operands and part not in enclosed and any(translator.wanted(part)):
            terms = translator.terms(part)
            if not any(ast.unparse(term.code) in translator.scenes[0].parts for term in terms):
                yield from (code_of(way) for t in terms for way in translator.for_the_port(t))


def assignments(translator: Translator) -> Iterator[Translation]:
    """Yields the statement as an assignment to a variable of the port's, or to its elements."""
    targets, value = targets_in(translator.statement), value_in(translator.statement)
    if len(targets) != 1 or value is None:
        return
    target = expression_of(targets[0])
    variables = translator.targets(target.label)
    if target.kind == "name":
        for variable, code in itertools.product(variables, values(translator)):
            yield code._replace(text=f"{code_of(variable).text} = {code.text}")
    elif target.kind in ("call", "item") and variables and variables[0].values:
        yield from itertools.islice(_to_elements(translator, variables[0], target, value), _MOST)


def changes_nothing(translator: Translator) -> bool:
    """Returns whether the port's variable already has the value that the statement would set."""
    targets = map(expression_of, targets_in(translator.statement))
    variables = (v for target in targets for v in translator.targets(target.label)[:1])
    return any(map(translator.already_holds, variables))


def _to_elements(
    translator: Translator, variable: Term, target: Expression, value: Expression
) -> Iterator[Translation]:
    """Yields a store to some elements, or their deletion."""
    name = code_of(variable).text
    for terms in itertools.product(*translator.subscripted([variable], target)):
        subscripts = [ast.unparse(term.code) for term in terms]
        if value == Expression("matrix"):
            axis = next((k for k, text in enumerate(subscripts) if text != ":"), 0)
            places = subscripts[axis]
            places = f"np.s_[{places}]" if isinstance(terms[axis].code, ast.Slice) else places
            yield Translation(f"{name} = np.delete({name}, {places}, axis={axis})")
            continue
        for code in map(code_of, translator.value()):
            yield code._replace(text=f"{name}[{', '.join(subscripts)}] = {code.text}")


def conditions(translator: Translator, lacking: Sequence[Event]) -> list[str]:
    """Returns ways to write these conditions, under which the statement ran, as one."""
    guards = [_guards(scene.event) for scene in translator.scenes]
    if any([e.site for e in own] != [e.site for e in guards[0]] for own in guards):
        return []
    if not _is_only_under_ifs(translator.statement):
        return []
    ways: list[list[str]] = []
    for test in lacking:
        inner = translator.at([own[guards[0].index(test)] for own in guards])
        terms = inner.value() if test.raw else inner.formed("not A", [inner.value()])
        ways.append([ast.unparse(term.code) for term in terms])
    joined = (" and ".join(f"({c})" for c in way) for way in itertools.product(*ways) if way)
    return [ast.unparse(ast.parse(text)) for text in itertools.islice(joined, _MOST)]


def lacking_guards(
    translator: Translator, matching: Matching, port: SourceStatement
) -> list[Event]:
    """Returns the tests that led to the statement, but for those that lead to the port's too."""
    scene = translator.scenes[0]
    tests = (site for site in scene.case.port.of if site.kind is SiteKind.TEST)
    own = {matching.partner(s) for s in tests if s.statement in port.guards or s.statement.jumps}
    return [test for test in _guards(scene.event) if test.site not in own]


def _is_only_under_ifs(statement: SourceStatement) -> bool:
    """Whether its tests are all that led to it. The cases of a `switch` are not traced."""
    node = statement.syntax[1] if statement.syntax else None
    while node and node.type != "switch_statement":
        node = node.parent
    return node is None


def _guards(event: Event) -> Sequence[Event]:
    """Returns the tests of the branches that this event lies in, the outermost first."""
    branches = [guard for guard in event.site.statement.guards if not guard.is_loop]
    tests = {s.site.statement: s for s in event.sources if s.site.kind is SiteKind.TEST}
    return [tests[branch] for branch in branches if branch in tests]


def results(translator: Translator) -> Iterator[Translation]:
    """Yields what the function that holds the statement went on to return."""
    exits = [scene.event.frame.last for scene in translator.scenes]
    ends = [event for event in exits if event and event.site.kind is SiteKind.EXIT]
    if len(ends) == len(exits):
        at_exit = translator.at(ends)
        outputs = [at_exit.variable(".".join(path)) for path in ends[0].site.reads]
        for terms in itertools.islice(itertools.product(*outputs), _MOST):
            yield Translation(", ".join(ast.unparse(term.code) for term in terms))
