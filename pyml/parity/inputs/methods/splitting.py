"""Splits a joint spec, which covers a constructor and methods at once, into a spec for each.

A callee is the constructor or a method. A slot is an argument as the spec names it.
"""

import re

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.spec import Inputs, parse_inputs
from pyml.parity.core.spec.syntax import statements
from pyml.parity.inputs.methods.callees import Callee


def statement_texts(spec: str) -> list[str]:
    """Returns the statements of a spec, without its comments."""
    return [statement.text for statement in statements(spec, "inputs")]


def own_statements(callee: Callee, joint: str) -> list[str]:
    """Returns those of a joint spec's statements that are about a callee's positional arguments.

    They are in the order of its parameters, and then come the conditions and sizes that they use.
    """
    texts = [text.removeprefix("optional ") for text in statement_texts(joint)]
    found = []
    for place, (own, slot) in enumerate(callee.slots.items()):
        about = [text for text in texts if re.match(rf"{slot}\b", text)]
        found += [f"{slot} object"] if own in callee.objects else about or [slot]
        if place >= callee.required:
            has_fields = len(about) > 1 or "." in found[-1].partition(" ")[0]
            if has_fields:
                found.append(f"optional {slot}")
            else:
                found[-1] = f"optional {found[-1]}"
    words = Source(" ".join(found)).words
    arguments = set(parse_inputs(joint).arguments)
    for text in texts:
        used = Source(text).words
        is_own_condition = text.startswith("where ") and used & arguments <= set(callee.drawn)
        if (is_own_condition and used & words) or _bounded_size(text) in words:
            found.append(text)
    return found


def with_sizes_of(known: Inputs, constructor: Callee, joint: str) -> str:
    """Returns a joint spec with its sizes named as in `known`, the constructor's final inputs.

    If the joint spec has `A(n,n); z(n)` and `known` has `F(p,p)`, then `z(n)` becomes `z(p)`.
    A size of a method's own is renamed if `known` uses its name for something else.
    """
    inputs = parse_inputs(joint)
    guessed = {variable.name: variable for variable in inputs.variables}
    variables = {variable.name: variable for variable in known.variables}
    shared: dict[str, str] = {}
    for slot, argument in zip(constructor.slots.values(), known.arguments, strict=False):
        if slot in guessed and argument in variables:
            own = variables[argument]
            if guessed[slot].is_size and "integer" in own.words:
                shared[slot] = argument
            for extent, given in zip(guessed[slot].shape, own.shape, strict=False):
                if len(extent.steps) == len(given.steps) == 1 and extent.names:
                    shared.setdefault(extent.names[0], str(given.steps[0]))
    unshared = {size.name for size in inputs.sizes} - shared.keys() - guessed.keys()
    renamed = shared | {name: f"{name}_" for name in unshared & Source(known.text).words}
    kept = "; ".join(text for text in statement_texts(joint) if _bounded_size(text) not in shared)
    return re.sub(r"(?<![\w.'])\w+", lambda word: renamed.get(word[0], word[0]), kept)


def _bounded_size(statement: str) -> str:
    """Returns `n` for the statement `size n in 2..inf`, and nothing for one of any other kind."""
    return statement.split()[1] if statement.startswith("size ") else ""
