"""The conventions that are worth trying for a pair, and which of them are likely.

A *line* is one convention, such as `k = "index"`. A *move* is some lines to try together. It is
*likely*, and so tried first, if the port refuses the argument otherwise, if the calls give no
reason to prefer the usual way, or if the original treats the value as a position.
"""

import collections
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.compare.signature import without_subscripts
from pyml.parity.compare.values import match
from pyml.parity.core.conventions import SPARSE, Conventions, Line, is_word
from pyml.parity.core.errors import ParityError, log_tolerated
from pyml.parity.core.model import Case, Outcome, Trial
from pyml.parity.core.target import Target
from pyml.parity.core.values import (
    OMITTED,
    Value,
    fields_of,
    is_sparse,
    paths,
)
from pyml.parity.engine.calls import positions, routing
from pyml.parity.engine.calls.routing import Lines
from pyml.parity.engine.calls.scores import Experiment, is_one_less, is_same, wrong_in
from pyml.parity.inputs.arrays import is_whole
from pyml.parity.inputs.calls.wanted import nameable_values
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.call import matched_names, matching_name


class Move(NamedTuple):
    lines: Lines
    is_likely: bool


class Slot(NamedTuple):
    """An argument or a field, with what it is in each call that has it."""

    name: str
    path: paths.Path
    cases: list[Case]
    values: list[Value]


@dataclass
class Moves:
    """The moves for one pair, as its real calls and both sources suggest them."""

    declared: Conventions
    names: Sequence[str]
    cases: Sequence[Case]  # the smallest first
    target: Target
    loaded: Loaded
    probe: Callable[[Case], Outcome]  # runs a case in Octave
    outputs_are_declared: bool
    known_subscripts: list[Line] | None = None  # in a replay, which cannot probe

    def after(self, lines: Lines, experiment: Experiment) -> Iterator[Move]:
        """Yields the moves to try next, best first, given how a call fared under these lines."""
        refuses = bool(experiment.trial.port.error)
        yield from self._routes(lines, experiment.trial)
        if not refuses:
            shifted = [key for key, text in (*self.declared.lines, *lines) if text == "index"]
            searched = positions.returned_positions(self.target.source, shifted)
            yield from _output_moves(experiment, set() if self.outputs_are_declared else searched)
        subscripts = self.subscripts
        yield from _together_and_apart(subscripts, True)
        for group, is_natural in self._other_ways:
            yield from _together_and_apart(group, refuses or is_natural)
        others = [
            line
            for line in self._possible_positions
            if line not in subscripts and not self._is_count(line[0])
        ]
        yield from _together_and_apart(others, False)
        yield from (Move((*subscripts, line), False) for line in others if subscripts)
        extra = [(name, "not passed") for name in self.names[len(self.loaded.parameters) :]]
        yield from _together_and_apart(extra, False) if refuses else ()
        for slot in self._slots if refuses else ():
            yield from _renamed_fields(slot, self.loaded)

    @functools.cached_property
    def by_name(self) -> Lines:
        """The lines that pass arguments by their names, unless the user has routed one."""
        names = [
            n for n, form in zip(self.names, self.cases[0].forms, strict=True) if not form.keyword
        ]
        is_routed = any(self.declared.rule(name).keyword for name in names)
        passed = [name for name in names if self.declared.rule(name).passed]
        return () if is_routed else routing.by_name(passed, self.loaded)

    def _routes(self, lines: Lines, trial: Trial) -> Iterator[Move]:
        """Yields the moves that turn this call's flag words, or its options, into keywords."""
        conventions = self.declared.extended(lines)
        for name, value, form in zip(self.names, trial.case.values, trial.case.forms, strict=True):
            if isinstance(value, str) and is_word(value) and not form.keyword:
                if not conventions.rule(value).flag:
                    flags = sorted(routing.flags(value, self.loaded), key=lambda flag: not flag[1])
                    yield from (Move((line,), is_likely) for line, is_likely in flags)
            elif isinstance(value, dict) and trial.port.error and not self._is_settled(name):
                routes, defaults = routing.options(name, list(value), self.loaded)
                if routes and not conventions.rule(name).struct:
                    yield from _as_keywords(name, list(value), routes, defaults)

    @functools.cached_property
    def _slots(self) -> list[Slot]:
        """The arguments, and the fields that the original mentions, that have no convention yet."""
        slots: dict[paths.Path, Slot] = {}
        for case in self.cases:
            for path, value in nameable_values(case.values):
                fields = [key for key in path[1:] if isinstance(key, str)]
                if not path or len(fields) < len(path) - 1 or value is OMITTED:
                    continue
                name = ".".join([self.names[int(path[0])], *fields])
                slot = slots.setdefault(path, Slot(name, path, [], []))
                slot.cases.append(case)
                slot.values.append(value)
        return [
            slot
            for slot in slots.values()
            if not any(self._is_settled(slot.name.rsplit(".", n)[0]) for n in range(len(slot.path)))
            and (len(slot.path) == 1 or slot.path[-1] in self.target.source.words)
        ]

    def _is_count(self, name: str) -> bool:
        named = name.split(".")[-1], self.target.source
        return positions.is_count(*named) or positions.ends_a_range(*named)

    def _is_settled(self, name: str) -> bool:
        """Returns whether the user's conventions already say how this name is passed."""
        rule = self.declared.rule(name)
        return bool(rule.role or rule.columns or rule.through or not rule.passed)

    @functools.cached_property
    def _possible_positions(self) -> dict[Line, tuple[Slot, list[int]]]:
        """The lines that would count a slot from 0, where it holds only whole numbers from 1.

        Each has its slot, and the columns that hold such numbers if only some do.
        """
        found: dict[Line, tuple[Slot, list[int]]] = {}
        for slot in self._slots:
            arrays = [v for v in slot.values if isinstance(v, np.ndarray) and v.size]
            if not arrays:
                continue
            if all(map(positions.may_be_positions, arrays)):
                found[slot.name, "index"] = slot, []
            if all(array.ndim == 2 and array.shape[1] > 1 for array in arrays):
                width = min(array.shape[1] for array in arrays)
                columns = [
                    column
                    for column in range(min(width, 30))
                    if all(positions.may_be_positions(array[:, column]) for array in arrays)
                ]
                if 0 < len(columns) < width and any(len(array) > 1 for array in arrays):
                    for some in dict.fromkeys([tuple(columns[:1]), tuple(columns[:2])]):
                        found[slot.name, _in_columns(some)] = slot, columns
        return found

    @functools.cached_property
    def subscripts(self) -> list[Line]:
        """The lines that count from 0 each argument or column that the original indexes with."""
        if self.known_subscripts is not None:
            return self.known_subscripts
        found: dict[str, Line] = {}
        for (name, _), (slot, columns) in self._possible_positions.items():
            if name in found:
                continue
            seen = zip(slot.cases, slot.values, strict=True)
            case, value = next((c, v) for c, v in seen if isinstance(v, np.ndarray) and v.size)
            is_subscript = functools.partial(
                positions.is_subscript, case, slot.path, probe=self.probe
            )
            if columns := list(filter(is_subscript, columns[:6])):
                found[name] = name, _in_columns(columns)
                continue
            counts = value.size == 1 and positions.is_count(name.split(".")[-1], self.target.source)
            if (name, "index") in self._possible_positions and not counts and is_subscript(None):
                found[name] = name, "index"
        return list(found.values())

    @functools.cached_property
    def _other_ways(self) -> list[tuple[list[Line], bool]]:
        """Groups of lines that pass arguments in another way, and whether each is natural."""
        ways: dict[tuple[str, bool], list[Line]] = collections.defaultdict(list)
        for slot in self._slots:
            # Callers write a count as an int, so a port must not need a float for it.
            is_count = self._is_count(slot.name)
            for text, is_natural in _ways_to_pass(slot.values):
                if not (is_count and text == "float"):
                    ways[text, is_natural].append((slot.name, text))
        groups = [(lines, is_natural) for (_, is_natural), lines in ways.items()]
        if any(is_sparse(value) for slot in self._slots for value in slot.values):
            classes = ("csr_matrix", "csr_array", "dense", "lil_matrix")
            groups += [([(SPARSE, name)], False) for name in classes]
        return groups


def _as_keywords(
    name: str, fields: Sequence[str], routes: Lines, defaults: dict[str, Any]
) -> Iterator[Move]:
    """Yields moves that pass a struct as keywords: all its fields, or those that the port takes.

    The last passes only those for which the port has a plain default, unlike a file or a function.
    """
    yield Move(routes, True)
    plain = [field for field, default in defaults.items() if isinstance(default, int | float | str)]
    for kept in (defaults, plain):
        if left_out := [(f"{name}.{field}", "not passed") for field in fields if field not in kept]:
            yield Move((*routes, *left_out), False)


def _ways_to_pass(values: Sequence[Value]) -> Iterator[tuple[str, bool]]:
    """Yields each convention that could apply to these values, and whether it is natural.

    A natural one is as good a reading of the calls as the usual way: `None` for `[]`, say.
    """
    if all(isinstance(value, dict) for value in values):
        yield from (("keywords", False), ("attributes", False), ("list", False))
    arrays = [v for v in values if isinstance(v, np.ndarray) and v.dtype.kind in "biufc"]
    if any(array.shape == (0, 0) for array in arrays):
        yield from (("None if empty", True), ("default if empty", True))
    if not (arrays := [array for array in arrays if array.shape != (0, 0)]):
        return
    ranks = {sum(extent != 1 for extent in array.shape) for array in arrays}
    if all(array.dtype == float and is_whole(array) for array in arrays):
        yield ("float", True) if ranks == {0} else ("integer", False)
    if len({array.dtype.kind == "c" for array in arrays}) > 1:
        yield "complex", False
    if any(array.ndim > 2 for array in arrays):
        yield "last axis first", False
    if len(ranks) > 1:
        yield "squeezed", True
    if ranks == {0}:
        yield "1-D", False
    elif max(ranks) == 1:
        yield from (("2-D", False), ("list", False))


def _together_and_apart(lines: Sequence[Line], is_likely: bool) -> Iterator[Move]:
    """Yields one move with all the lines, if they name different things, then one for each."""
    if len(lines) > 1 and len({name for name, _ in lines}) == len(lines):
        yield Move(tuple(lines), is_likely)
    yield from (Move((line,), is_likely) for line in lines)


def _renamed_fields(slot: Slot, loaded: Loaded) -> Iterator[Move]:
    """Yields moves that pass a field which the port never mentions under a name that it does.

    Only a name that differs just in case or underscores is likely.
    """
    known = [*(text for text in loaded.constants if isinstance(text, str)), *loaded.parameters]
    if len(slot.path) > 1 and slot.path[-1] not in known and not isinstance(slot.values[0], dict):
        texts = [text for text in dict.fromkeys(known) if text.isidentifier()]
        alike = matching_name(str(slot.path[-1]), texts)
        for text in [alike] if alike else texts[:12]:
            yield Move(((slot.name, f"named {text}"),), bool(alike))


def _in_columns(columns: Sequence[int]) -> str:
    """Returns the convention for positions in these columns, which are given counted from 0."""
    return f"index in column{'s' * (len(columns) > 1)} {', '.join(str(c + 1) for c in columns)}"


def _output_moves(experiment: Experiment, searched: set[str]) -> Iterator[Move]:
    """Yields the moves that would explain a call's wrong outputs.

    They count an output from 0, or change its axes, its field names or the order of the outputs.
    The first is likely for the names in `searched`, which the original holds positions in. For any
    other single number it is not tried, since that is just how a wrong count looks.
    """
    trial, outputs = experiment
    try:
        matching = match(outputs, trial.original.values, trial.port.values)
    except ParityError:
        log_tolerated()
        return
    shifts: dict[Line, bool] = {}
    for leaf in matching.leaves:
        wrong = wrong_in(leaf, outputs)
        if wrong.any() and is_one_less(leaf, wrong):
            name, by_column = without_subscripts(leaf.path), wrong.reshape(leaf.shape)
            is_position = name.split(".")[-1] in searched
            if wrong.all() and (is_position or wrong.size > 1):
                shifts[name, "index"] = is_position
            elif (
                wrong.size > 1
                and by_column.ndim == 2
                and (by_column.all(0) == by_column.any(0)).all()
            ):
                shifts[name, _in_columns(np.flatnonzero(by_column.all(0)).tolist())] = False
    for difference in matching.differences:
        if difference.kind == "shape" and len(difference.original) > 2:
            shifts[without_subscripts(difference.where), "last axis first"] = False
        if difference.kind == "value" and isinstance(difference.original, np.integer):
            name = without_subscripts(difference.where)
            shifts[name, "index"] = name.split(".")[-1] in searched
    yield from _together_and_apart([line for line, is_likely in shifts.items() if is_likely], True)
    yield from _together_and_apart(
        [line for line, is_likely in shifts.items() if not is_likely], False
    )
    roots = {output.slot: output.root for output in outputs if not output.channel}
    for slot, root in roots.items():
        yield from _returned_under_other_names(
            root, trial.original.values[slot], trial.port.values[slot]
        )
    yield from _reorderings(roots, trial)


def _returned_under_other_names(path: str, original: Value, port: Any) -> Iterator[Move]:
    """Yields moves that match the fields which the port lacks to spare ones, by name or value."""
    fields = fields_of(port)
    if not isinstance(original, dict) or fields is None:
        return
    spare = {str(name): value for name, value in fields.items() if name not in original}
    alike = matched_names([name for name in original if name not in fields], list(spare))
    if alike:
        yield Move(
            tuple((f"{path}.{name}", f"named {other}") for name, other in alike.items()), True
        )
    lines = []
    for name, value in original.items():
        if name in fields:
            yield from _returned_under_other_names(f"{path}.{name}", value, fields[name])
        elif other := next((n for n in spare if is_same(value, spare[n])), None):
            lines.append((f"{path}.{name}", f"named {other}"))
            del spare[other]
    yield from [Move(tuple(lines), False)] if lines else ()


def _reorderings(roots: dict[int, str], trial: Trial) -> Iterator[Move]:
    """Yields the move that reorders the outputs, if the port returns the same in another order."""
    original, port = trial.original.values, trial.port.values
    misplaced = [slot for slot in roots if not is_same(original[slot], port[slot])]
    order: list[int] = []
    for slot in misplaced:
        found = (s for s in misplaced if s not in order and is_same(original[s], port[slot]))
        order += itertools.islice(found, 1)
    if misplaced and len(order) == len(misplaced):
        names, returned = (", ".join(roots[slot] for slot in slots) for slots in (misplaced, order))
        yield Move(((names, f"returned as {returned}"),), False)
