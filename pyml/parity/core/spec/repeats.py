"""Inputs that are drawn many times in one case: items of a cell, or the calls of a sequence."""

import collections
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pyml.parity.core.spec.declared import Group, Inputs, Size, Variable
from pyml.parity.core.spec.expression import Formula, constant
from pyml.parity.core.spec.syntax import Interval

CALLS = "calls"  # the argument that holds a sequence, and the size that is its length
METHOD = "_method"  # which of a class's methods each call is
ALIKE = "_alike"  # whether all of a sequence's calls have arrays of one size
SEVERAL = "_several"  # whether a sequence has more than one object
RECEIVER = "_receiver"  # if so, which object each call goes to, and whether that is made anew first
USUAL_CALLS = 30  # the longest sequence that is drawn
MOST_CALLS = 10_000  # and the longest that is made to pass a count
# Besides the calls of methods on `obj`, a sequence holds `other.push(1)` and `other = Stack(2)`.
OWN, OTHER, MADE = "obj", "other", " = "
_RECEIVERS = (OWN, OTHER, OWN + MADE, OTHER + MADE, OWN, OWN, OTHER, OWN)
_COUNT = (Formula((CALLS,)),)


def with_group(
    inputs: Inputs, kind: Any, name: str, shape: tuple[Formula, ...], item: Inputs, own: set[str]
) -> Inputs:
    """`own` are the sizes that may differ from item to item."""
    count = shape[0]
    for extent in shape[1:]:
        count = Formula((*count.steps, *extent.steps, np.multiply))
    prefix = "" if kind in ("cell", "structs") else f"{name}."
    variables = list(inputs.variables)
    variables += [
        replace(v, name=prefix + v.name, repeats=(*v.repeats, count)) for v in item.variables
    ]
    lengths = []
    for size in inputs.sizes:
        if size.name in own & extents_of(item.variables):
            span = Interval(size.low, Formula((size.name,)))
            drawn = Variable(f"_{size.name}", (), frozenset({"integer"}), span, repeats=(count,))
            variables += [] if drawn in variables else [drawn]
            lengths.append((size.name, variables.index(drawn)))
    group = Group(kind, name, shape, item, len(inputs.variables), tuple(lengths))
    return replace(inputs, variables=tuple(variables), groups=(*inputs.groups, group))


def with_calls(inputs: Inputs, methods: Mapping[str, Inputs]) -> Inputs:
    """A constructor's inputs, followed by a sequence of calls of these methods.

    Half of the sequences make further objects, since only those can show state that is shared.
    """
    constructor = inputs
    users = collections.Counter(s.name for part in (inputs, *methods.values()) for s in part.sizes)
    own = {name for m in methods.values() for name in unbound_sizes(m) if users[name] == 1}
    sizes = {size.name: size for size in inputs.sizes}
    for size in (size for method in methods.values() for size in method.sizes):
        sizes.setdefault(size.name, size)
    # Drawn as a number, so that some sequences keep to one method, or to one after another.
    span = Interval(constant(0), constant(max(len(methods) - 1, 0)))
    chosen = Variable(METHOD, (), frozenset({"integer"}), span, repeats=_COUNT)
    several = Variable(SEVERAL, choices=(False, True))
    receiver = Variable(RECEIVER, choices=_RECEIVERS, repeats=_COUNT)
    variables = (*inputs.variables, chosen, several, receiver)
    inputs = _as_sequence(replace(inputs, sizes=tuple(sizes.values()), variables=variables))
    inputs = with_group(inputs, "other", f"_{OTHER}", (constant(1),), constructor, set())
    for name, method in methods.items():
        inputs = with_group(inputs, "call", name, _COUNT, method, own)
    return inputs


def with_earlier_calls(inputs: Inputs) -> Inputs:
    """A function's inputs, and those of the calls that come before the one that is compared."""
    whole = _as_sequence(inputs)
    return with_group(whole, "earlier", "_earlier", _COUNT, inputs, unbound_sizes(inputs))


def is_per_call(variable: Variable) -> bool:
    return variable.repeats[-1:] == _COUNT


def step_of(name: str) -> tuple[str, str]:
    """The object that a step of a sequence is about, and its method: "" if the step makes it."""
    if MADE in name:
        return name.partition(MADE)[0], ""
    method = name.removeprefix(f"{OTHER}.")
    return OWN if method == name else OTHER, method


def _as_sequence(inputs: Inputs) -> Inputs:
    sizes = {size.name: size for size in inputs.sizes}
    sizes.setdefault(CALLS, Size(CALLS, constant(0), constant(USUAL_CALLS), MOST_CALLS))
    return replace(
        inputs,
        variables=(*inputs.variables, Variable(ALIKE, choices=(True, True, True, False))),
        sizes=tuple(sizes.values()),
        arguments=(*inputs.arguments, CALLS),
    )


def with_omissions(inputs: Inputs, optional: Collection[str], options: Collection[str]) -> Inputs:
    """With the choices that say which arguments and fields a case leaves out."""
    flags = [name for name in optional if "." in name] + list(options)
    variables = [Variable(flag_of(name), choices=(False, True)) for name in flags]
    if count := sum("." not in name for name in optional):
        # Options follow the last optional argument, so it is passed more often than not.
        passed = (*range(count), *[count] * (1 + count * bool(options)))
        variables.append(Variable(flag_of(""), choices=passed))
    return replace(
        inputs,
        variables=(*inputs.variables, *variables),
        optional=tuple(optional),
        options=tuple(options),
    )


def flag_of(name: str) -> str:
    """The variable that says whether this is passed; for "", how many optional arguments are."""
    return f"_passed_{name.replace('.', '_')}"


def extents_of(variables: Iterable[Variable]) -> set[str]:
    return {name for v in variables for extent in v.dimensions for name in extent.names}


def unbound_sizes(inputs: Inputs) -> set[str]:
    """The sizes that are lengths of arrays and nothing else, so that cutting those changes them."""
    ends = [end for v in inputs.variables for end in v.interval or ()]
    ends += [end for size in inputs.sizes for end in (size.low, size.high) if end]
    ends += [e for v in inputs.variables for e in v.dimensions if len(e.steps) > 1]
    bound = {name for end in ends for name in end.names}
    bound.update(word for d in inputs.derivations for word in re.findall(r"\w+", d.code))
    return extents_of(inputs.variables) - bound
