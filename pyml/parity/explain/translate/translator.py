"""Python expressions over the port's variables that give the values of one of the original's."""

import ast
import functools
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.expressions import Expression, expression_of
from pyml.parity.explain.answers import is_whole
from pyml.parity.explain.libraries import namespace
from pyml.parity.explain.locate.numbers import Numbers, numbers_of, same
from pyml.parity.explain.locate.trace import Event, SiteKind, SourceStatement, plain, value_of
from pyml.parity.explain.routine import Routine
from pyml.parity.explain.transforms import SEVERAL
from pyml.parity.explain.translate.forms import HOLES, Template, forms_of, subscripts
from pyml.parity.explain.translate.scenes import Scene
from pyml.parity.idioms.rows import Row
from pyml.parity.idioms.templates import filled

Wanted = Sequence[Numbers | None]  # in each scene; None where the trace does not have it

_MOST_TERMS = 3  # for one expression
_MOST_COMBINATIONS = 6  # of the terms of its operands
_DEEPEST = 4  # definitions that are written out one within another
_FAILED = object()  # the value of a term that raised, as the right side of an `and` may


class Term(NamedTuple):
    """A Python expression, with its value in each scene."""

    code: ast.expr
    values: tuple[Any, ...]
    row: Row | None = None  # of the guide, which gave its outermost form


class Translator:
    """Translates the parts of one statement of the original, for one place in the port."""

    def __init__(
        self,
        scenes: Sequence[Scene],
        routine: Routine,
        others: "dict[object, Translator]",
        depth: int = 0,
    ) -> None:
        """`others` are those of the same place, so that no definition is translated twice."""
        self.scenes, self._routine, self._others, self._depth = scenes, routine, others, depth
        self.statement = scenes[0].event.site.statement
        self._known: dict[tuple[int, int], list[Term]] = {}
        self._ends: list[list[Term]] = []  # what `end` stands for in each subscript that is open

    def value(self) -> list[Term]:
        """Returns the terms for what the statement assigns, or for its condition."""
        return self._value

    @functools.cached_property
    def _value(self) -> list[Term]:
        site, wanted = self.scenes[0].event.site, [scene.event.value for scene in self.scenes]
        expression = value_in(self.statement)
        if expression is None:
            return []
        if site.kind is SiteKind.TEST:
            forms = (self.formed(form, [self.terms(expression)]) for form in ("A", "np.all(A)"))
            return self._kept(itertools.chain(*forms), wanted)
        if site.is_partial or site.starts_pass:
            return self.terms(expression)
        targets = [parser.text(target) for target in targets_in(self.statement)]
        result = targets.index(site.name) if site.name in targets else 0
        return self._kept(self._candidates(expression, wanted, result, len(targets)), wanted)

    def terms(self, expression: Expression) -> list[Term]:
        """Returns the terms that give the expression's value in every scene that has one."""
        if expression.span not in self._known or self._ends:
            wanted = self.wanted(expression)
            self._known[expression.span] = self._kept(self._candidates(expression, wanted), wanted)
        return self._known[expression.span]

    def wanted(self, expression: Expression) -> Wanted:
        """Returns the values that Octave gave it."""
        if expression.label == "size" and len(expression.operands) == 1:
            return [None] * len(self.scenes)  # a port's vector has one extent, and Octave's two
        return [value_of(event) for event in self._events(expression)]

    def variable(self, name: str) -> list[Term]:
        """Returns the terms for one of the variables that the statement reads."""
        events = [scene.named(name) for scene in self.scenes]
        wanted = [value_of(event) for event in events]
        return self._kept(self._named(name, events), wanted)

    def may_be_wrong(self, part: str) -> bool:
        """Whether a part of the port's statement may give a value that the original lacks."""
        for scene in self.scenes:
            for value in map(numbers_of, scene.parts.get(part, [None])):
                if not (value and value.is_distinctive and scene.case.in_original.find(value)):
                    return True
        return False

    def already_holds(self, variable: Term) -> bool:
        """Whether a variable of the port's has the statement's value before it, in every scene."""
        pairs = [*zip(variable.values, self.scenes, strict=False)]
        return bool(pairs) and all(_gives(own, scene.event.value, scene) for own, scene in pairs)

    def targets(self, name: str) -> list[Term]:
        """Returns the port's variables that may stand for one which the statement sets."""
        held = self.variable(name) if self._is_variable(name) else []
        terms = [*held, *self._namesakes(name)]
        plain_ones = {text: t for t in terms if (text := ast.unparse(t.code)) in self._variables}
        owner, _, field = name.rpartition(".")
        unset = [known for known in self._routine.variables if plain(known) == plain(owner or name)]
        unset = [f"{known}[{field!r}]" if owner else known for known in unset]
        is_field = bool(owner and unset)  # which no variable of the field's name stands for
        found = [t for t in plain_ones.values() if not (is_field and isinstance(t.code, ast.Name))]
        return found[:2] or [Term(_parsed(known), ()) for known in unset]

    @functools.cached_property
    def _variables(self) -> dict[str, Term]:
        """The port's variables that every scene has."""
        first, *rest = (scene.variables for scene in self.scenes)
        shared = [code for code in first if all(code in variables for variables in rest)]
        return {k: Term(_parsed(k), tuple(s.variables[k] for s in self.scenes)) for k in shared}

    def _namesakes(self, name: str) -> list[Term]:
        """Returns the port's variables of this name, or of a name that is seen to stand for it."""
        names = {plain(name.rpartition(".")[2]), *self.scenes[0].aliases.get(name, ())}
        return [term for code, term in self._variables.items() if _last_name(code) in names]

    def at(self, events: Sequence[Event]) -> "Translator":
        """Returns a translator of another statement, for the same place in the port."""
        scenes = [s._replace(event=e, inlined=()) for s, e in zip(self.scenes, events, strict=True)]
        key = self._depth, *((id(scene.event), id(scene.variables)) for scene in scenes)
        if key not in self._others:
            self._others[key] = Translator(scenes, self._routine, self._others, self._depth + 1)
        return self._others[key]

    def formed(self, form: str, operands: Sequence[Sequence[Term]]) -> Iterator[Term]:
        """Yields a form filled with the terms of its operands, which are called A, B and so on."""
        return self._filled(form, dict(zip(HOLES, operands, strict=False)))

    def subscripted(self, array: Sequence[Term], call: Expression) -> list[list[Term]]:
        """Returns the terms of each subscript, counted from 0."""
        found = []
        for axis, subscript in enumerate(call.operands):
            length = "len(A)" if len(call.operands) == 1 else f"A.shape[{axis}]"
            # With 0 for `end`, a position near it comes out negative, as Python writes it.
            self._ends.append([self._constant(0), *self.formed(length, [array[:1]])])
            found.append([*itertools.islice(self._subscript(subscript), _MOST_TERMS)])
            self._ends.pop()
        return found

    def _events(self, expression: Expression) -> list[Event | None]:
        assert self.statement.syntax
        text = self.statement.syntax[0].data[slice(*expression.span)].decode(errors="replace")
        return [scene.named(text) for scene in self.scenes]

    def _candidates(
        self, expression: Expression, wanted: Wanted, result: int = 0, results: int = 1
    ) -> Iterator[Term]:
        """Yields what the expression may be in Python, the port's own words first."""
        kind, label = expression.kind, expression.label
        if kind in ("number", "text"):
            yield self._constant(label if kind == "text" else _number(label))
        elif kind == "end":
            yield from self._ends[-1] if self._ends else ()
        elif kind == "name":
            yield from self._named(label, [scene.named(label) for scene in self.scenes])
        elif self.is_idle(expression, wanted) and (
            computed := self._kept(self._computed(expression, result, results), wanted)
        ):
            yield from computed
        else:
            yield from self._held(wanted, [scene.parts for scene in self.scenes])
            if kind in ("call", "item") and self._is_variable(label):
                yield from self._element(expression)
            else:
                yield from self._computed(expression, result, results)
                yield from self._own_call(expression, wanted)
            variables = [{k: [v] for k, v in scene.variables.items()} for scene in self.scenes]
            yield from self._held(wanted, variables)

    def is_idle(self, call: Expression, wanted: Wanted) -> bool:
        """Whether a library's call changed nothing in these cases, as a clamp seldom does.

        Its value cannot then show that the port makes the call, and other cases may need it.
        """
        is_call = call.kind == "call" and not self._is_variable(call.label)
        given = (self.wanted(operand) for operand in call.operands if is_call)
        keys = [value and value.key for value in wanted]
        return all(keys) and any([value and value.key for value in each] == keys for each in given)

    def _computed(self, expression: Expression, result: int, results: int) -> Iterator[Term]:
        """Yields an operation or a library's call in each of its forms."""
        forms = map(self._applied, forms_of(expression, result, results))
        is_operator = expression.kind == "operator"
        yield from _distinct(forms) if is_operator else itertools.chain.from_iterable(forms)
        if expression.kind == "call" and (opened := self._opened(expression)):
            translator, call = opened
            yield from translator._computed(call, result, results)

    def _applied(self, template: Template) -> Iterator[Term]:
        code, operands, row = template
        holes = [hole for hole in operands if re.search(rf"\b{hole}\b", code)]
        return self._filled(code, {hole: self._operand(operands[hole]) for hole in holes}, row)

    def _operand(self, operand: Expression) -> list[Term]:
        """Returns its terms. One with no place is the array that a row's pattern subscripts."""
        return self.terms(operand) if operand.span[1] else self.variable(operand.label)

    def _opened(self, call: Expression) -> "tuple[Translator, Expression] | None":
        """Returns a call with the object that it is given written out, as in `dcgain(tf(b, a))`.

        An object has no value to compare, but a row may cover both calls together.
        """
        first = call.operands[0] if call.operands else call
        events = self._definitions([scene.named(first.label) for scene in self.scenes])
        made = events and not events[0].value and value_in(events[0].site.statement)
        if not (made and made.kind == "call" and first.kind == "name"):
            return None
        scenes = [s._replace(inlined=(e,)) for s, e in zip(self.scenes, events, strict=True)]
        operands = (made, *call.operands[1:])
        translator = Translator(scenes, self._routine, self._others, _DEEPEST)
        return translator, Expression("call", call.label, operands)

    def _own_call(self, call: Expression, wanted: Wanted) -> Iterator[Term]:
        """Yields a call of the port's function of the same name, which is trusted and not run."""
        scope, name = self._routine.scope, plain(call.label)
        names = [known for known in scope if plain(known.lstrip("_")) == name]
        if call.kind == "call" and names and callable(scope[names[0]]) and all(wanted):
            values = tuple(value.array.squeeze()[()] for value in wanted if value)
            given = itertools.product(*map(self.terms, call.operands))
            for terms in itertools.islice(given, _MOST_TERMS):
                code = ast.Call(ast.Name(names[0], ast.Load()), [t.code for t in terms], [])
                yield Term(code, values)

    def _is_variable(self, name: str) -> bool:
        root = name.partition(".")[0]
        return any(scene.named(name) or scene.named(root) for scene in self.scenes)

    def _named(self, name: str, events: Sequence[Event | None]) -> Iterator[Term]:
        """Yields the port's variable of this name, or one with its value, or its definition."""
        if not self._is_variable(name):
            yield from self._computed(Expression("name", name), 0, 1)
            return
        wanted = [value_of(event) for event in events]
        yield from self._layouts(self._namesakes(name), wanted)
        # Small whole numbers match by chance, unless they do so at several values.
        if _tells(wanted) or len({value.key for value in wanted if value}) >= SEVERAL:
            yield from self._layouts(self._variables.values(), wanted)
        # To compute afresh a variable that is being updated would hide how the port got it wrong.
        is_updated = name == self.scenes[0].event.site.name and self._namesakes(name)
        if not is_updated and (definitions := self._definitions(events)):
            yield from self.at(definitions).value()

    def _definitions(self, events: Sequence[Event | None]) -> list[Event]:
        """Returns these stores if each is the one whole assignment of a variable; else nothing."""
        found = [event for event in events if event and event.site.kind is SiteKind.STORE]
        sites = {event.site for event in found}
        is_one = len(found) == len(events) and len(sites) == 1 and self._depth < _DEEPEST
        return (
            found if is_one and not (found[0].site.is_partial or found[0].site.starts_pass) else []
        )

    def _layouts(self, terms: Iterable[Term], wanted: Wanted) -> Iterator[Term]:
        """Yields each variable as it is, transposed, and counted from 1."""
        for term in terms:
            pairs = zip(wanted, term.values, strict=True)
            if all(_size(value) == want.array.size for want, value in pairs if want):
                yield term
                yield from self.formed("A + 1", [[term]]) if any(wanted) else ()
                if any(want and want.array.ndim > 1 for want in wanted):
                    yield from self.formed("A.T", [[term]])

    def _held(self, wanted: Wanted, held: Sequence[Mapping[str, list[Any]]]) -> Iterator[Term]:
        """Yields the pieces of the port's code that gave these values, and not by chance."""
        if not (all(wanted) and any(want and want.is_distinctive for want in wanted)):
            return
        for code in held[0]:
            values = []
            for scene, want, own in zip(self.scenes, wanted, held, strict=True):
                equals = [value for value in own.get(code, ()) if _gives(value, want, scene)]
                if not equals:
                    break
                values.append(equals[0])
            else:
                yield Term(_parsed(f"({code})"), tuple(values))

    def _element(self, call: Expression) -> Iterator[Term]:
        array = self.variable(call.label)
        if [operand.kind for operand in call.operands] == ["colon"]:
            yield from (
                t for form in ("A", "A.ravel(order='F')") for t in self.formed(form, [array])
            )
        elif array and 0 < len(call.operands) < len(HOLES):
            operands = [array, *self.subscripted(array, call)]
            yield from _distinct(self.formed(f, operands) for f in subscripts(len(call.operands)))

    def _subscript(self, subscript: Expression) -> Iterator[Term]:
        """Yields a slice, a mask, or positions that count from 0."""
        if subscript.kind == "colon":
            yield Term(ast.Slice(), (slice(None),) * len(self.scenes))
        elif subscript.kind == "range":
            for first, *step, last in itertools.product(*map(self.terms, subscript.operands)):
                start = next(self.formed("A - 1", [[self._whole(first)]]), None)
                if start:
                    yield _sliced(start, self._whole(last), *map(self._whole, step))
        else:
            for term in self.terms(subscript):
                is_mask = all(np.asarray(value).dtype == bool for value in term.values)
                yield from [term] if is_mask else self.formed("A - 1", [[self._whole(term)]])

    def _whole(self, term: Term) -> Term:
        """Returns a term that can serve as a position: it is converted if it gives floats."""
        if not any(np.asarray(value).dtype.kind == "f" for value in term.values):
            return term
        is_array = any(isinstance(value, np.ndarray) for value in term.values)
        return next(self.formed("A.astype(int)" if is_array else "int(A)", [[term]]), term)

    def for_the_port(self, term: Term) -> Iterator[Term]:
        """Yields a term as the port may want it: as it is, as an integer, and counted from 0."""
        yield term
        numbers = list(map(numbers_of, term.values))
        is_truth = all(np.asarray(value).dtype == bool for value in term.values)
        if not is_truth and all(each and is_whole(each.array) for each in numbers):
            whole = self._whole(term)
            ways = [whole] * (whole is not term) + [*self.formed("A - 1", [[whole]])]
            yield from (way._replace(row=term.row) for way in ways)

    def _constant(self, value: Any) -> Term:
        return Term(ast.Constant(value), (value,) * len(self.scenes))

    def _filled(
        self, form: str, operands: Mapping[str, Sequence[Term]], row: Row | None = None
    ) -> Iterator[Term]:
        """Yields the form with each combination of its operands for which it can be evaluated."""
        for terms in itertools.islice(itertools.product(*operands.values()), _MOST_COMBINATIONS):
            given = dict(zip(operands, terms, strict=True))
            values = tuple(
                _evaluated(form, {hole: term.values[k] for hole, term in given.items()})
                for k in range(len(self.scenes))
            )
            if any(value is not _FAILED for value in values):
                template = self._routine.spelt(form) if "." in form else _parsed(form)
                code = filled(template, {hole: term.code for hole, term in given.items()})
                yield Term(code, values, row)

    def _kept(self, candidates: Iterable[Term], wanted: Wanted) -> list[Term]:
        """Returns the first few distinct candidates that give the wanted values."""
        kept: dict[str, Term] = {}
        for term in candidates:
            triples = zip(term.values, wanted, self.scenes, strict=True)
            if all(_gives(*triple) for triple in triples if triple[1]):
                kept.setdefault(ast.unparse(term.code), term)
                # A variable, or what the port already says, needs no rival.
                if len(kept) == _MOST_TERMS or (isinstance(term.code, ast.Name) and _tells(wanted)):
                    break
        return list(kept.values())


def value_in(statement: SourceStatement) -> Expression | None:
    """Returns what a statement of the original assigns or tests, or the range of its loop."""
    if statement.syntax is None:
        return None
    parsed, node = statement.syntax
    if node.type == "assignment":
        value = expression_of(node.children[-1])
        if sign := parsed.update(node):
            operands = expression_of(node.children[0]), value
            return Expression("operator", sign, operands, (node.start_byte, node.end_byte))
        return value
    head = (
        node.child_by_field_name("condition") or (*parser.inside(node, "iterator"), None, None)[1]
    )
    return expression_of(head) if head else None


def targets_in(statement: SourceStatement) -> list[Any]:
    """Returns the nodes to which a statement of the original assigns."""
    if statement.syntax is None or statement.syntax[1].type != "assignment":
        return []
    return parser.targets(statement.syntax[1])


def _distinct(forms: Iterable[Iterable[Term]]) -> Iterator[Term]:
    """Yields the terms of each form, unless an earlier form gave the same in the same shapes."""
    seen: set[object] = set()
    for terms in map(list, forms):
        if not seen.issuperset(shapes := set(map(_shapes, terms))):
            seen |= shapes
            yield from terms


def _shapes(term: Term) -> object:
    """Returns what two terms share if they give the same numbers in the same shapes."""
    numbers = map(numbers_of, term.values)
    shapes = (getattr(value, "shape", ()) if _size(value) > 1 else () for value in term.values)
    return tuple((shape, n and n.key) for shape, n in zip(shapes, numbers, strict=True))


def _tells(wanted: Wanted) -> bool:
    return any(value and value.is_distinctive for value in wanted)


def _gives(value: Any, wanted: Numbers | None, scene: Scene) -> bool:
    if wanted is None or _size(value) != wanted.array.size:
        return False
    numbers = numbers_of(value)
    return numbers is not None and same(wanted, numbers, scene.case.ulps)


def _size(value: Any) -> int:
    """Returns how many numbers a value has, or -1 if it is no array of numbers."""
    if isinstance(value, np.ndarray):
        return value.size
    numbers = numbers_of(value)
    return numbers.array.size if numbers else -1


def _evaluated(form: str, values: dict[str, Any]) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return eval(_compiled(form), namespace(form) | values)
    except Exception:  # most forms do not suit most values
        return _FAILED


def _sliced(start: Term, stop: Term, step: Term | None = None) -> Term:
    """Returns a slice, without an end that is 0: that is the array's first element or its last."""
    ends = [
        None if end is None or ast.unparse(end.code) == "0" else end for end in (start, stop, step)
    ]
    values = (slice(*(end and end.values[k] for end in ends)) for k in range(len(start.values)))
    return Term(ast.Slice(*(end and end.code for end in ends)), tuple(values))


def _number(written: str) -> complex:
    if written[-1] in "ijIJ":
        return complex(f"{written[:-1]}j")
    return int(written) if written.isdigit() else float(written.lower().replace("d", "e"))


@functools.lru_cache(maxsize=4096)
def _last_name(code: str) -> str:
    """Returns the name of a variable, or of the last field that this code reads."""
    return plain(re.findall(r"\w+", code)[-1].lstrip("_"))


@functools.lru_cache(maxsize=4096)
def _parsed(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


@functools.lru_cache(maxsize=4096)
def _compiled(form: str) -> Any:
    return compile(form, "<form>", "eval")
