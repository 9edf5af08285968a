"""Making cases of samples: choices are looked up, structs built, and `let` and `where` run.

A *sample* has one drawn array for each variable of the spec. A *row* is the values of one call's
arguments, as Octave gets them, and a `Form` says how the port gets one. A *group* is a part of a
spec that repeats: a cell, a struct array, an object, or the calls of a method. Each of its *items*
is assembled by an assembler of its own.
"""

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
    """Makes the cases of one spec. `derive` runs its `let` and `where` statements in Octave."""

    def __init__(self, inputs: Inputs, derive: Derive, target: Target | None = None) -> None:
        self.inputs = inputs
        self._derive = derive
        self._subject = target.code if target and not target.code.startswith("@") else "f"
        self._names = [variable.name for variable in inputs.variables if not variable.repeats]
        self._arrays_are_arguments = self._names == list(inputs.arguments) and not any(
            v.choices or v.repeats or v.words & {"char", "sparse"} for v in inputs.variables
        )
        self._groups = [(group, Assembler(group.item, derive, target)) for group in inputs.groups]
        self._is_sequence = repeats.ALIKE in inputs.places
        # Without the last argument of a sequence, which is its list of calls.
        self._arguments = inputs.arguments[: len(inputs.arguments) - self._is_sequence]
        self._keywords = [name if name in inputs.options else "" for name in self._arguments]
        classes = classdefs(target) if target and inputs.derivations else {}
        found = {
            name: constructions.recipe(name, inputs.derivations, classes)
            for name in self._arguments
        }
        # For each argument that is an object made by a `let`, how each side builds its own.
        self._recipes = {name: recipe for name, recipe in found.items() if recipe}
        self._evaluated: dict[str, list[Value]] = {}  # the choices that are code, by variable
        self._seen: list[Row] = []  # the first rows, which tell the forms of what `let` makes
        self._forms: tuple[Form, ...] | None = None

    def cases(self, samples: Sequence[Sample], streams: Sequence[int]) -> list[Case]:
        """Returns a case for each sample that `where` keeps."""
        rows = self._rows(samples, streams)
        if self._forms is None:
            if not self._seen:
                return []
            self._forms = self._argument_forms()
            list(map(forms.to_python, self._seen[0]))  # refuses what Python cannot be given
        cases = many(Case, rows, itertools.repeat(self._forms), streams, samples)
        return [case for case in cases if case.values is not None]

    def example(self, arguments: Sequence[Any]) -> Case:
        """Returns the case in which the port gets these arguments, with the spec's classes."""
        names = self.inputs.arguments
        least = len({*self._arguments} - {*self.inputs.optional, *self.inputs.options})
        if not least <= len(arguments) <= len(self._arguments):
            raise ParityError(
                f"an example has {len(arguments)} arguments, but inputs declares "
                f"{len(self._arguments)}: {', '.join(self._arguments)}"
            )
        pairs = list(map(self._from_python, names, arguments))
        return self.padded(Case(tuple(v for v, _ in pairs), tuple(form for _, form in pairs)))

    def padded(self, case: Case) -> Case:
        """Returns an example with the optional arguments that it lacks marked as omitted."""
        keywords = [*self._keywords, *[SEQUENCE] * self._is_sequence]
        spare = len(keywords) - len(case.values)
        if spare < 0 or not (any(keywords) or self.inputs.optional):
            return case
        own = zip((*case.forms, *[forms.NATURAL] * spare), keywords, strict=True)
        named = tuple(form._replace(keyword=form.keyword or keyword) for form, keyword in own)
        return case._replace(values=(*case.values, *[OMITTED] * spare), forms=named)

    def declared_form(self, name: str) -> Form | None:
        """Returns how the port gets this argument or field; None if only `let` defines it."""
        for group, item_assembler in self._groups:
            if group.name == name and group.kind == "object":
                return Form("object", parts=(item_assembler._signature(self._subject),))
            if group.name == name and group.kind in ("cell", "structs"):
                return Form(
                    "list", parts=(("", item_assembler.declared_form(name) or forms.NATURAL),)
                )
        if name in self._names:
            return form_of(self.inputs.variables[self.inputs.places[name]])
        held = [group.name for group in self.inputs.groups if group.kind in ("cell", "structs")]
        inside = [n[len(name) + 1 :] for n in (*self._names, *held) if n.startswith(f"{name}.")]
        fields = dict.fromkeys(field.partition(".")[0] for field in inside)
        parts = tuple((f, self.declared_form(f"{name}.{f}") or forms.NATURAL) for f in fields)
        return Form("dict", parts=parts) if parts else None

    def _from_python(self, name: str, argument: Any) -> tuple[Value, Form]:
        """Returns Octave's value for an argument of an example, and the form that gives it back.

        The spec supplies what Python does not show: the class, a row, or positions counted from 1.
        """
        value, form = forms.from_python(argument)
        if isinstance(argument, dict):
            fields = {
                key: self._from_python(f"{name}.{key}", item) for key, item in argument.items()
            }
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
        """Returns the arguments for each sample; None for one that `where` drops."""
        rows: list[Row | None]
        if self._arrays_are_arguments and not self.inputs.derivations:
            rows = [sample.arrays for sample in samples]
        else:
            named = list(map(self._named, samples))
            for group, item_assembler in self._groups:
                if group.kind in ("cell", "structs", "object"):
                    self._add_group(group, item_assembler, samples, streams, named)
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
        """Returns the values of a sample's variables by name, with fields inside their structs.

        The variables of groups are left to `_add_group`.
        """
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
        """Returns the values of choices that are code, such as `{@sin, []}`, found once."""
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
        item_assembler: "Assembler",
        samples: Sequence[Sample],
        streams: Sequence[int],
        numbers: Sequence[Sequence[int]],
    ) -> list[dict[int, Row]]:
        """Returns each sample's items of a group, by number, without those that `where` drops.

        `numbers` says which items are wanted of each sample.
        """
        places = [(at, number) for at, own in enumerate(numbers) for number in own]
        cut = [items.item_of(self.inputs, group, samples[at], number) for at, number in places]
        rows = item_assembler._rows(cut, [streams[at] + 1 + number for at, number in places])
        found: list[dict[int, Row]] = [{} for _ in samples]
        for (at, number), row in zip(places, rows, strict=True):
            if row is not None:
                found[at][number] = row
        return found

    def _add_group(
        self,
        group: Group,
        item_assembler: "Assembler",
        samples: Sequence[Sample],
        streams: Sequence[int],
        named: list[dict[str, Value]],
    ) -> None:
        """Adds a group's cell, struct array or object to each sample's `named` values."""
        numbers = [range(items.count_of(group, sample)) for sample in samples]
        found = self._items(group, item_assembler, samples, streams, numbers)
        for values, sample, rows in zip(named, samples, found, strict=True):
            if group.kind != "object":
                value = items.gathered(group, sample, [row[0] for row in rows.values()])
            else:
                value = (
                    Construction((self._subject, *item_assembler._keywords), rows[0])
                    if rows
                    else None
                )
            put(values, group.name, value)

    def _derived(
        self, samples: Sequence[Sample], streams: Sequence[int], named: list[dict[str, Value]]
    ) -> list[Row | None]:
        """Returns each sample's arguments once `let` and `where` have run; None if it is dropped.

        An object is kept as the call that makes it, so that each side can make its own. Octave
        evaluates only the arguments of that call.
        """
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
            wanted = [name for name in self._arguments if name not in {*objects, *self._recipes}]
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
                    own[""] = None  # marks the row as dropped
                    continue
                for name, recipe in self._recipes.items():
                    values[name] = recipe.value(values[name].flat)
        return [
            None if None in own.values() else tuple(map((values | own).get, self._arguments))
            for values, own in zip(named, made, strict=True)
        ]

    def _with_omissions(self, row: Row, sample: Sample) -> Row:
        """Returns the row without the optional arguments and fields that this sample omits."""

        def chosen(name: str) -> Any:
            """Returns what the sample drew for the hidden variable that says if this is passed."""
            place = self.inputs.places[repeats.flag_of(name)]
            return self.inputs.variables[place].choices[int(sample.arrays[place].item())]

        values = dict(zip(self._arguments, row, strict=True))
        optional = [name for name in self._arguments if name in self.inputs.optional]
        absent = optional[chosen("") :] if optional else []
        absent += [name for name in self.inputs.options if absent or not chosen(name)]
        absent += [name for name in self.inputs.optional if "." in name and not chosen(name)]
        for name in absent:
            values = without(values, name.split(".")) if "." in name else values | {name: OMITTED}
        return tuple(values.values())

    def _sequences(
        self, samples: Sequence[Sample], streams: Sequence[int], given: Sequence[Row | None]
    ) -> list[Value]:
        """Returns for each sample a cell of the calls in its sequence.

        `given` holds the constructor's arguments for each sample.
        """
        calls: list[dict[int, Invocation]] = [{} for _ in samples]
        for method, (name, group, item_assembler) in enumerate(self._callees()):
            numbers: list[Any] = [range(sample.sizes[repeats.CALLS]) for sample in samples]
            if group.kind == "call":
                place = self.inputs.places[repeats.METHOD]
                numbers = [np.flatnonzero(s.arrays[place] == method).tolist() for s in samples]
            signature = name, *item_assembler._keywords
            found = self._items(group, item_assembler, samples, streams, numbers)
            for own, rows in zip(calls, found, strict=True):
                own.update({number: Invocation(signature, row) for number, row in rows.items()})
        steps = [[own[number] for number in sorted(own)] for own in calls]
        for group, item_assembler in (pair for pair in self._groups if pair[0].kind == "other"):
            numbers = [[0] * bool(s.arrays[self.inputs.places[repeats.SEVERAL]]) for s in samples]
            others = self._items(group, item_assembler, samples, streams, numbers)
            for at, row in enumerate(given):
                if numbers[at] and row is not None:
                    arguments = {repeats.OWN: row, repeats.OTHER: others[at].get(0, row)}
                    steps[at] = self._on_two_objects(samples[at], calls[at], arguments)
        return list(map(cell, steps))

    def _on_two_objects(
        self, sample: Sample, calls: dict[int, Invocation], arguments: dict[str, Row]
    ) -> list[Invocation]:
        """Returns a sequence's calls shared among two objects, with the steps that make those."""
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
        """Returns each name that a sequence may call, with its group and its assembler."""
        return [
            (group.name if group.kind == "call" else self._subject, group, item_assembler)
            for group, item_assembler in self._groups
            if group.kind in ("call", "earlier")
        ]

    def _signature(self, name: str) -> tuple[str, Form]:
        """Returns the name of a method or constructor, with the forms of its arguments."""
        return name, forms.of_call(self._argument_forms())

    def _argument_forms(self) -> tuple[Form, ...]:
        """Returns how the port gets each argument: as declared, or else as `let` made it."""
        replaced = {derivation.name for derivation in self.inputs.derivations}
        found = []
        for place, (name, keyword) in enumerate(zip(self._arguments, self._keywords, strict=True)):
            form = self.declared_form(name)
            if name in self._recipes:
                form = self._recipes[name].form(lambda c: self.declared_form(c) or forms.NATURAL)
            elif form is None or name in replaced:
                seen = forms.layout_of([row[place] for row in self._seen])
                form = seen if form is None else after_let(form, seen)
            found.append(form._replace(keyword=keyword))
        if self._is_sequence:
            found.append(self._sequence_form(found))
        return tuple(found)

    def _sequence_form(self, arguments: Sequence[Form]) -> Form:
        """Returns the form of a sequence of calls, whose parts are the signatures by name.

        With several objects, a call may be on the other one, or make either anew from `arguments`.
        """
        steps = [item_assembler._signature(name) for name, _, item_assembler in self._callees()]
        if repeats.SEVERAL in self.inputs.places:
            steps += [(f"{repeats.OTHER}.{name}", form) for name, form in steps]
            constructor = Form(parts=tuple(zip(self._arguments, arguments, strict=True)))
            for receiver in (repeats.OWN, repeats.OTHER):
                steps.append((receiver + repeats.MADE + self._subject, constructor))
        return forms.of_sequence(steps)
