"""The inputs of a class's constructor and methods, inferred together."""

import re
from collections.abc import Sequence

from pyml.parity.core.errors import ParityError, tolerated
from pyml.parity.core.matlab.classes import Method
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.spec import Inputs, parse_inputs
from pyml.parity.core.spec.syntax import statements
from pyml.parity.inputs.infer import Inferred
from pyml.parity.inputs.methods.callees import Callee, callee_of
from pyml.parity.inputs.methods.joint import joint_spec
from pyml.parity.inputs.methods.options import options_of
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.reference import LiveReference

_FIRST_FEW = re.compile(r"((?:index|integer) in [01])\.\.[12](?![\w.])")
_HELPERS = 3


def infer_calls(
    declared: Inputs | None, names: Sequence[str], original: LiveReference, loaded: Loaded
) -> Inferred:
    """A spec with a `call` for each of these methods. `declared` is the constructor's, if known."""
    described = loaded.classdef
    assert described
    taken = {"calls", *re.findall(r"\w+", declared.text if declared else "")}
    constructor = callee_of(Method("", described.constructor, is_static=True), loaded, taken)
    if declared:
        count = len(set(declared.arguments) - set(declared.options))
        constructor = constructor._replace(names=dict([*constructor.names.items()][:count]))
    callees = [callee_of(described.methods[name], loaded, taken) for name in names]
    found = _specs(constructor, callees, original, loaded, declared is None)
    own = declared.text if declared else max(found.values(), key=len, default="")
    options = Inferred("") if declared else options_of(constructor, None, original, loaded)
    omissions = list(options.omissions)
    # Without its comments, which would swallow what follows them.
    parts = (
        [part.text for part in statements(own, "inputs")]
        if declared
        else _statements(constructor, own)
    )
    parts += filter(None, [options.spec])
    known = parse_inputs("; ".join(parts))
    for callee in callees:
        spec = found.get(callee.method.name) or "; ".join(callee.drawn)
        options = options_of(callee, known, original, loaded)
        listed = [*_statements(callee, _with_sizes_of(known, constructor, spec)), options.spec]
        # A probe finds one item in what a sequence fills with several.
        arguments = _FIRST_FEW.sub(r"\1..3", "; ".join(filter(None, listed)))
        parts.append(f"call {callee.method.name}({arguments})")
        omissions += options.omissions
    return Inferred("; ".join(parts), omissions)


def _specs(
    constructor: Callee,
    callees: Sequence[Callee],
    original: LiveReference,
    loaded: Loaded,
    needs_constructor: bool,
) -> dict[str, str]:
    """For each method that could be inferred, a spec that covers it and the constructor."""
    open_ones = [callee for callee in callees if callee.drawn]
    if not open_ones and not (needs_constructor and constructor.names):
        return {}
    found: dict[str, str] = {}

    def attempt(group: Sequence[Callee]) -> bool:
        with tolerated(ParityError):
            spec = joint_spec(constructor, group, callees, original, loaded)
            found.update({callee.method.name: spec for callee in (constructor, *group)})
            return True
        return False

    if attempt(callees) or (len(open_ones) < len(callees) and attempt(open_ones)):
        return found
    if needs_constructor and constructor.names:  # without it, no method can be tried
        found[""] = joint_spec(constructor, [], callees, original, loaded)
    # Alone, and then after some that worked, for a method that needs them called first.
    done = [callee for callee in open_ones if attempt([callee])]
    for callee in open_ones:
        if done and callee.method.name not in found:
            attempt([*done[:_HELPERS], callee])
    return found


def _statements(callee: Callee, spec: str) -> list[str]:
    """Those of a joint spec that are its own, in the order of its parameters."""
    texts = [re.sub(r"^optional\s+", "", part.text) for part in statements(spec, "inputs")]
    subjects = [re.sub(r"^(let\s+|_)", "", text) for text in texts]
    found = []
    for place, (own, name) in enumerate(callee.names.items()):
        pattern = re.compile(rf"{name}(?![^\W_])")
        about = [t for t, s in zip(texts, subjects, strict=True) if pattern.match(s)]
        found += [f"{name} object"] if own in callee.objects else about or [name]
        if place >= callee.required:
            is_alone = len(about) < 2 and "." not in found[-1].partition(" ")[0]
            found[-1:] = [f"optional {found[-1]}"] if is_alone else [found[-1], f"optional {name}"]
    words = Source(" ".join(found)).words
    arguments = set(parse_inputs(spec).arguments)
    for text in texts:
        used = Source(text).words
        is_condition = text.startswith("where") and used & arguments <= set(callee.drawn)
        if (is_condition and used & words) or (
            text.startswith("size ") and text.split()[1] in words
        ):
            found.append(text)
    return found


def _with_sizes_of(known: Inputs, constructor: Callee, spec: str) -> str:
    """A joint spec, with the sizes of the constructor's arguments as `known` has them."""
    guessed = {variable.name: variable for variable in parse_inputs(spec).variables}
    variables = {variable.name: variable for variable in known.variables}
    renamed: dict[str, str] = {}
    for name, argument in zip(constructor.names.values(), known.arguments, strict=False):
        if name in guessed and argument in variables:
            own = variables[argument]
            if guessed[name].is_size and "integer" in own.words:
                renamed[name] = argument
            for extent, given in zip(guessed[name].shape, own.shape, strict=False):
                if len(extent.steps) == len(given.steps) == 1 and extent.names:
                    renamed.setdefault(extent.names[0], str(given.steps[0]))
    sizes = {size.name for size in parse_inputs(spec).sizes} - renamed.keys() - guessed.keys()
    renamed |= {name: f"{name}_" for name in sizes if name in Source(known.text).words}
    kept = (
        s.text for s in statements(spec, "inputs") if not _bounds(s.text, renamed.keys() - sizes)
    )
    return re.sub(r"(?<![\w.'])\w+", lambda word: renamed.get(word[0], word[0]), "; ".join(kept))


def _bounds(statement: str, sizes: set[str]) -> bool:
    return statement.startswith("size ") and statement.split()[1] in sizes
