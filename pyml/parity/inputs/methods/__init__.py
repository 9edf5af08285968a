"""A spec for a class: the inputs of its constructor, and a `call` for each method.

A callee is the constructor or a method. A joint spec covers the arguments of several at once.
"""

import re
from collections.abc import Sequence

from pyml.parity.core.errors import ParityError, tolerated
from pyml.parity.core.matlab.classes import Method
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.spec import Inputs, parse_inputs, repeats
from pyml.parity.inputs.infer import Inferred
from pyml.parity.inputs.methods.callees import Callee, callee_of
from pyml.parity.inputs.methods.joint import ClassPair
from pyml.parity.inputs.methods.splitting import own_statements, statement_texts, with_sizes_of
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.reference import LiveReference

# A probe finds one item in a list that a sequence fills with several, so these ranges go on to 3.
_FIRST_PLACES = re.compile(r"((?:index|integer) in [01])\.\.[12](?![\w.])")
_MOST_CALLED_FIRST = 3  # methods that are probed along with one that answers nothing alone


def infer_calls(
    declared: Inputs | None, names: Sequence[str], original: LiveReference, loaded: Loaded
) -> Inferred:
    """Returns a spec with a `call` for each of these methods.

    `declared` are the constructor's inputs, if the user gave them.
    """
    described, ported_class = loaded.classdef, loaded.function
    assert described
    taken = {repeats.CALLS, *re.findall(r"\w+", declared.text if declared else "")}
    making = Method("", described.constructor, is_static=True)
    constructor = callee_of(making, described, ported_class, taken)
    methods = [callee_of(described.methods[name], described, ported_class, taken) for name in names]
    pair = ClassPair(described, methods, original, loaded)
    omissions: list[str] = []
    if declared:
        count = len(set(declared.arguments) - set(declared.options))
        constructor = constructor._replace(slots=dict([*constructor.slots.items()][:count]))
        joint = _joint_specs(pair, constructor, needs_constructor=False)
        parts = statement_texts(declared.text)
    else:
        joint = _joint_specs(pair, constructor, needs_constructor=bool(constructor.slots))
        options = _option_statements(pair, constructor, None)
        parts = own_statements(constructor, max(joint.values(), key=len, default="")) + options
        omissions += _unpassed_options(constructor, options)
    known = parse_inputs("; ".join(parts))
    for method in methods:
        spec = joint.get(method.name) or "; ".join(method.drawn)
        options = _option_statements(pair, constructor, method)
        listed = own_statements(method, with_sizes_of(known, constructor, spec)) + options
        arguments = _FIRST_PLACES.sub(r"\1..3", "; ".join(listed))
        parts.append(f"call {method.name}({arguments})")
        omissions += _unpassed_options(method, options)
    return Inferred("; ".join(parts), omissions)


def _joint_specs(pair: ClassPair, constructor: Callee, needs_constructor: bool) -> dict[str, str]:
    """Returns a joint spec by the name of each callee for which one is found.

    All the methods are tried together first. If one of them answers nothing, they are tried apart.
    """
    with_arguments = [method for method in pair.methods if method.drawn]
    found: dict[str, str] = {}
    if not with_arguments and not needs_constructor:
        return found

    def attempt(group: Sequence[Callee]) -> bool:
        """Returns whether these methods have a joint spec, which is then added to those found."""
        with tolerated(ParityError):
            spec = pair.joint_spec(constructor, group)
            found.update({callee.name: spec for callee in (constructor, *group)})
            return True
        return False

    if attempt(pair.methods):
        return found
    if len(with_arguments) < len(pair.methods) and attempt(with_arguments):
        return found
    if needs_constructor:  # without its inputs no method can be tried, so this may raise
        found[constructor.name] = pair.joint_spec(constructor, [])
    work_alone = [method for method in with_arguments if attempt([method])]
    for method in with_arguments:
        if work_alone and method.name not in found:
            attempt([*work_alone[:_MOST_CALLED_FIRST], method])
    return found


def _option_statements(pair: ClassPair, constructor: Callee, method: Callee | None) -> list[str]:
    """Returns the statements for the name-value options of a method, or else of the constructor.

    Each callee's are probed on their own, so that one that fails costs no other its spec.
    """
    callee = (method or constructor).with_options()
    names = {option.name for option in callee.options}
    if not names:
        return []
    constructor, callee = _avoiding(names, constructor), _avoiding(names, callee)
    with tolerated(ParityError):
        spec = pair.joint_spec(constructor, [callee]) if method else pair.joint_spec(callee, [])
        return [text for text in statement_texts(spec) if text.startswith("option ")]
    return []


def _avoiding(names: set[str], callee: Callee) -> Callee:
    """Returns a callee with none of its positional arguments called by one of these names."""
    slots = {own: f"{slot}_" if slot in names else slot for own, slot in callee.slots.items()}
    return callee._replace(slots=slots)


def _unpassed_options(callee: Callee, statements: Sequence[str]) -> list[str]:
    """Returns a sentence for each option of a callee that none of these statements declares."""
    passed, where = Source(" ".join(statements)).words, callee.name or "the constructor"
    return [
        f"the option {option.name} of {where} was never passed"
        for option in callee.header.options
        if option.name not in passed
    ]
