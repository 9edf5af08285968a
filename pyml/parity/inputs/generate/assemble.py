"""Samples to cases: choices are looked up, fields gathered into structs, `let` and `where` run."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab.classes import classdefs
from pyml.parity.core.model import Case, Form, Sample, many
from pyml.parity.core.spec import Derivation, Group, Inputs, Variable, repeats
from pyml.parity.core.spec.syntax import Code
from pyml.parity.core.target import Target
from pyml.parity.core.values import (
    DTYPES,
    OMITTED,
    SEQUENCE,
    Construction,
    Invocation,
    StructArray,
    Value,
    cell,
    forms,
)
from pyml.parity.inputs.generate import constructions, items
from pyml.parity.inputs.generate.variables import (
    after_let,
    closed_over,
    form_of,
    put,
    size_values,
    value_of,
    without,
)

Row = tuple[Value, ...]
# Runs derivations on named values, giving the wanted names' values, or None where dropped.
Derive = Callable[
    [Sequence[Derivation], list[str], list[tuple[Value, ...]], Sequence[int], Sequence[str]],
    list[tuple[Value, ...] | None],
]


class Assembler:
    def __init__(self, inputs: Inputs, derive: Derive, target: Target | None = None) -> None:
        self.inputs = inputs
        self._derive = derive
        self._subject = target.code if target and not target.code.startswith("@") else "f"
        self._names = [variable.name for variable in inputs.variables if not variable.repeats]
        self._direct = self._names == list(inputs.arguments) and not any(
            v.choices or v.repeats or v.words & {"char", "sparse"} for v in inputs.variables
        )
        self._members = [(group, Assembler(group.item, derive, target)) for group in inputs.groups]
        self._is_sequence = repeats.ALIKE in inputs.places
        self._own = inputs.arguments[: len(inputs.arguments) - self._is_sequence]
        self._keywords = [name if name in inputs.options else "" for name in self._own]
        classes = classdefs(target) if target and inputs.derivations else {}
        found = {
            name: constructions.recipe(name, inputs.derivations, classes) for name in self._own
        }
        self._recipes = {name: recipe for name, recipe in found.items() if recipe}
        self._evaluated: dict[str, list[Value]] = {}
        self._seen: list[Row] = []  # the first rows, which tell the forms of what `let` makes
        self._forms: tuple[Form, ...] | None = None

    def cases(self, samples: Sequence[Sample], streams: Sequence[int]) -> list[Case]:
        """The cases that `where` keeps."""
        rows = self._rows(samples, streams)
        if self._forms is None:
            if not self._seen:
                return []
            self._forms = self._argument_forms()
            list(map(forms.to_python, self._seen[0]))  # refuses what Python cannot be given
        cases = many(Case, rows, itertools.repeat(self._forms), streams, samples)
        return [case for case in cases if case.values is not None]

    def example(self, arguments: Sequence[Any]) -> Case:
        """A case from arguments as the port receives them, read in the light of the spec."""
        names = self.inputs.arguments
        least = len({*self._own} - {*self.inputs.optional, *self.inputs.options})
        if not least <= len(arguments) <= len(self._own):
            raise ParityError(
                f"an example has {len(arguments)} arguments, but inputs declares "
                f"{len(self._own)}: {', '.join(self._own)}"
            )
        pairs = list(map(self._given, names, arguments))
        return self.padded(Case(tuple(v for v, _ in pairs), tuple(form for _, form in pairs)))

    def padded(self, case: Case) -> Case:
        """A case of another source, with what it lacks of the spec's arguments left out."""
        keywords = [*self._keywords, *[SEQUENCE] * self._is_sequence]
        spare = len(keywords) - len(case.values)
        if spare < 0 or not (any(keywords) or self.inputs.optional):
            return case
        own = zip((*case.forms, *[forms.NATURAL] * spare), keywords, strict=True)
        named = tuple(form._replace(keyword=form.keyword or keyword) for form, keyword in own)
        return case._replace(values=(*case.values, *[OMITTED] * spare), forms=named)

    def declared_form(self, name: str) -> Form | None:
        for group, member in self._members:
            if group.name == name and group.kind == "object":
                return Form("object", parts=(member._signature(self._subject),))
            if group.name == name and group.kind in ("cell", "structs"):
                return Form("list", parts=(("", member.declared_form(name) or forms.NATURAL),))
        if name in self._names:
            return form_of(self.inputs.variables[self.inputs.places[name]])
        held = [group.name for group in self.inputs.groups if group.kind in ("cell", "structs")]
        inside = [n[len(name) + 1 :] for n in (*self._names, *held) if n.startswith(f"{name}.")]
        fields = dict.fromkeys(field.partition(".")[0] for field in inside)
        parts = tuple((f, self.declared_form(f"{name}.{f}") or forms.NATURAL) for f in fields)
        return Form("dict", parts=parts) if parts else None

    def _given(self, name: str, argument: Any) -> tuple[Value, Form]:
        value, form = forms.from_python(argument)
        if isinstance(argument, dict):
            fields = {key: self._given(f"{name}.{key}", item) for key, item in argument.items()}
            parts = tuple((key, part) for key, (_, part) in fields.items())
            return {key: item for key, (item, _) in fields.items()}, Form("dict", parts=parts)
        if any(g.name == name and g.kind == "structs" for g in self.inputs.groups) and argument:
            return StructArray(tuple(argument[0]), value), form
        variable = self.inputs.variables[self.inputs.places[name]] if name in self._names else None
        if variable is None or not isinstance(value, np.ndarray) or value.dtype.kind in "OS":
            return value, form
        declared = form_of(variable)
        if variable.octave_class in DTYPES and variable.words & {*DTYPES, "complex"}:
            value = value.astype(np.result_type(value) if variable.choices else variable.dtype)
        if "row" in variable.words and form.layout == "vector":
            value = value.T
        if "index" in variable.words:
            value = value + 1
        return value, declared._replace(layout=form.layout, low=-math.inf, high=math.inf)

    def _rows(self, samples: Sequence[Sample], streams: Sequence[int]) -> list[Row | None]:
        rows: list[Row | None]
        if self._direct and not self.inputs.derivations:
            rows = [sample.arrays for sample in samples]
        else:
            named = list(map(self._named, samples))
            for group, member in self._members:
                if group.kind in ("cell", "structs", "object"):
                    self._add_group(group, member, samples, streams, named)
            rows = self._derived(samples, streams, named)
        if self.inputs.optional or self.inputs.options:
            pairs = zip(rows, samples, strict=True)
            rows = [row and self._with_omissions(row, sample) for row, sample in pairs]
        if self._is_sequence:
            calls = zip(rows, self._sequences(samples, streams, rows), strict=True)
            rows = [None if row is None else (*row, own) for row, own in calls]
        self._seen = self._seen or [row for row in rows if row is not None]
        return rows

    def _named(self, sample: Sample) -> dict[str, Value]:
        named: dict[str, Value] = {}
        coded = []
        for variable, array in zip(self.inputs.variables, sample.arrays, strict=True):
            if variable.repeats:
                continue
            if variable.choices and isinstance(variable.choices[0], Code):
                coded.append((variable.name, self._choices(variable)[int(array.item())]))
            else:
                put(named, variable.name, value_of(variable, array))
        for name, value in coded:
            put(named, name, closed_over(value, size_values(sample) | named))
        return named

    def _choices(self, variable: Variable) -> list[Value]:
        """Choices that are code, evaluated once. A handle is given the case's variables later."""
        if variable.name not in self._evaluated:
            codes = ", ".join(f"({code.text})" for code in variable.choices if type(code) is Code)
            name = variable.name.rpartition(".")[2]
            (row,) = self._derive([Derivation(name, f"{{{codes}}}")], [], [()], [0], [name])
            if row is None:
                raise ParityError(f"in inputs: Octave cannot evaluate the choices of '{name}'")
            self._evaluated[variable.name] = list(row[0].flat)
        return self._evaluated[variable.name]

    def _items(
        self,
        group: Group,
        member: "Assembler",
        samples: Sequence[Sample],
        streams: Sequence[int],
        numbers: Sequence[Sequence[int]],
    ) -> list[dict[int, Row]]:
        """For each sample, the values of these of its items that `where` keeps."""
        places = [(at, number) for at, own in enumerate(numbers) for number in own]
        cut = [items.item_of(self.inputs, group, samples[at], number) for at, number in places]
        rows = member._rows(cut, [streams[at] + 1 + number for at, number in places])
        found: list[dict[int, Row]] = [{} for _ in samples]
        for (at, number), row in zip(places, rows, strict=True):
            if row is not None:
                found[at][number] = row
        return found

    def _add_group(
        self,
        group: Group,
        member: "Assembler",
        samples: Sequence[Sample],
        streams: Sequence[int],
        named: list[dict[str, Value]],
    ) -> None:
        numbers = [range(items.count_of(group, sample)) for sample in samples]
        found = self._items(group, member, samples, streams, numbers)
        for values, sample, rows in zip(named, samples, found, strict=True):
            if group.kind != "object":
                value = items.gathered(group, sample, [row[0] for row in rows.values()])
            else:
                value = Construction((self._subject, *member._keywords), rows[0]) if rows else None
            put(values, group.name, value)

    def _derived(
        self, samples: Sequence[Sample], streams: Sequence[int], named: list[dict[str, Value]]
    ) -> list[Row | None]:
        """Objects of the class under test stay out of Octave, and are None if `where` drops one."""
        objects = [group.name for group in self.inputs.groups if group.kind == "object"]
        made = [{name: values.pop(name) for name in objects} for values in named]
        if self.inputs.derivations and samples:
            given = [size_values(sample) | own for sample, own in zip(samples, named, strict=True)]
            lets = [
                Derivation(
                    f"_{name}_parts", f"{{{', '.join(map('({})'.format, r.expressions()))}}}"
                )
                for name, r in self._recipes.items()
            ]
            wanted = [name for name in self._own if name not in {*objects, *self._recipes}]
            rows = self._derive(
                [*self.inputs.derivations, *lets],
                list(given[0]),
                [tuple(values.values()) for values in given],
                streams[: len(given)],
                [*wanted, *(let.name for let in lets)],
            )
            named = [dict(zip([*wanted, *self._recipes], row or (), strict=False)) for row in rows]
            for values, own, row in zip(named, made, rows, strict=True):
                if row is None:
                    own[""] = None
                    continue
                for name, recipe in self._recipes.items():
                    values[name] = recipe.value(values[name].flat)
        return [
            None if None in own.values() else tuple(map((values | own).get, self._own))
            for values, own in zip(named, made, strict=True)
        ]

    def _with_omissions(self, row: Row, sample: Sample) -> Row:
        def chosen(name: str) -> Any:
            place = self.inputs.places[repeats.flag_of(name)]
            return self.inputs.variables[place].choices[int(sample.arrays[place].item())]

        values = dict(zip(self._own, row, strict=True))
        optional = [name for name in self._own if name in self.inputs.optional]
        absent = optional[chosen("") :] if optional else []
        absent += [name for name in self.inputs.options if absent or not chosen(name)]
        absent += [name for name in self.inputs.optional if "." in name and not chosen(name)]
        for name in absent:
            values = without(values, name.split(".")) if "." in name else values | {name: OMITTED}
        return tuple(values.values())

    def _sequences(
        self, samples: Sequence[Sample], streams: Sequence[int], given: Sequence[Row | None]
    ) -> list[Value]:
        """For each sample, a cell of its calls."""
        calls: list[dict[int, Invocation]] = [{} for _ in samples]
        for method, (name, group, member) in enumerate(self._callees()):
            numbers: list[Any] = [range(sample.sizes[repeats.CALLS]) for sample in samples]
            if group.kind == "call":
                place = self.inputs.places[repeats.METHOD]
                numbers = [np.flatnonzero(s.arrays[place] == method).tolist() for s in samples]
            signature = name, *member._keywords
            found = self._items(group, member, samples, streams, numbers)
            for own, rows in zip(calls, found, strict=True):
                own.update({number: Invocation(signature, row) for number, row in rows.items()})
        steps = [[own[number] for number in sorted(own)] for own in calls]
        for group, member in (pair for pair in self._members if pair[0].kind == "other"):
            numbers = [[0] * bool(s.arrays[self.inputs.places[repeats.SEVERAL]]) for s in samples]
            others = self._items(group, member, samples, streams, numbers)
            for at, row in enumerate(given):
                if numbers[at] and row is not None:
                    arguments = {repeats.OWN: row, repeats.OTHER: others[at].get(0, row)}
                    steps[at] = self._on_several(samples[at], calls[at], arguments)
        return list(map(cell, steps))

    def _on_several(
        self, sample: Sample, calls: dict[int, Invocation], arguments: dict[str, Row]
    ) -> list[Invocation]:
        """The calls shared out among two objects, with the steps that make those."""
        place = self.inputs.places[repeats.RECEIVER]
        choices = self.inputs.variables[place].choices
        steps, made = [], {repeats.OWN}
        for number, chosen in enumerate(sample.arrays[place].ravel().tolist()):
            receiver, anew, _ = str(choices[int(chosen)]).partition(repeats.MADE)
            if anew or receiver not in made:
                name = receiver + repeats.MADE + self._subject
                steps.append(Invocation((name, *self._keywords), arguments[receiver]))
                made.add(receiver)
            if call := calls.get(number):
                name = f"{repeats.OTHER}." * (receiver == repeats.OTHER) + call.name
                steps.append(Invocation((name, *call.signature[1:]), call.arguments))
        return steps

    def _callees(self) -> list[tuple[str, Group, "Assembler"]]:
        return [
            (group.name if group.kind == "call" else self._subject, group, member)
            for group, member in self._members
            if group.kind in ("call", "earlier")
        ]

    def _signature(self, name: str) -> tuple[str, Form]:
        return name, Form(parts=tuple(("", form) for form in self._argument_forms()))

    def _argument_forms(self) -> tuple[Form, ...]:
        replaced = {derivation.name for derivation in self.inputs.derivations}
        found = []
        for place, (name, keyword) in enumerate(zip(self._own, self._keywords, strict=True)):
            form = self.declared_form(name)
            if name in self._recipes:
                form = self._recipes[name].form(lambda c: self.declared_form(c) or forms.NATURAL)
            elif form is None or name in replaced:
                seen = forms.layout_of([row[place] for row in self._seen])
                form = seen if form is None else after_let(form, seen)
            found.append(form._replace(keyword=keyword))
        if self._is_sequence:
            steps = [member._signature(name) for name, _, member in self._callees()]
            if repeats.SEVERAL in self.inputs.places:
                steps += [(f"{repeats.OTHER}.{name}", form) for name, form in steps]
                constructor = Form(parts=tuple(zip(self._own, found, strict=True)))
                for receiver in (repeats.OWN, repeats.OTHER):
                    steps.append((receiver + repeats.MADE + self._subject, constructor))
            callees = Form(parts=tuple(steps))
            found.append(Form("list", parts=(("", callees),), keyword=SEQUENCE))
        return tuple(found)
