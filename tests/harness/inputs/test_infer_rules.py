"""Each rule of inference tags its example, and prose in a comment tags nothing. No Octave runs."""

import inspect
from types import SimpleNamespace

import pytest

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.inputs.infer import (
    call_rules,
    declared,
    flow,
    function_unknowns,
    library_calls,
    operators,
    port_usage,
    reading,
    usage,
    wording,
)
from pyml.parity.inputs.infer.arguments import Arguments
from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.header import header_of
from pyml.parity.inputs.infer.tags import TagRule

MODULES = call_rules, declared, flow, library_calls, operators, port_usage, reading, usage, wording
RULES = {
    rule
    for module in MODULES
    for value in vars(module).values()
    for rule in (value if isinstance(value, list) else [value])
    if isinstance(rule, TagRule)
}


def clues_from(code):
    """Reads MATLAB code as the body of f(y, x), or a lambda as the port of an empty one."""
    is_port = code.startswith("lambda")
    header = header_of(Source(f"function out = f(y, x)\n{'' if is_port else code}\nend\n"))
    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in "yx"]
    port = port_usage.PortedFunction(parameters, code if is_port else "")
    passed = Arguments(["y", "x"], [], {"y": "y", "x": "x"}, 2, [])
    return reading.read(
        function_unknowns(SimpleNamespace(files={}), header, passed, port, {})
    ).clues


def tags_of_x(code):
    clues = clues_from(code).of.items()
    return {tag for slot, clue in clues if slot.startswith("x") for tag in clue.tags}


@pytest.mark.parametrize(
    "rule", sorted(RULES, key=lambda rule: rule.name), ids=lambda rule: rule.name
)
def test_a_rule_alone_tags_its_example(rule, monkeypatch):
    assert rule.tag in tags_of_x(rule.example)
    apply = Clues.apply

    def without_it(clues, where, *rules):
        apply(clues, where, *(other for other in rules if other is not rule))

    monkeypatch.setattr(Clues, "apply", without_it)
    assert rule.tag not in tags_of_x(rule.example)


def test_each_rule_has_a_name_of_its_own():
    assert len({rule.name for rule in RULES}) == len(RULES) > 100


@pytest.mark.parametrize(
    ("phrase", "octave_class"),
    list(zip(wording.CLASS_PHRASES, ["uint8", "uint8", "int16", "single"], strict=True)),
)
def test_a_class_in_a_comment_is_that_of_the_data(phrase, octave_class):
    assert clues_from(f"% {phrase.example}\nout = x(:);").of["x"].classes == {octave_class}


def test_sixteen_bits_have_a_sign_where_it_is_taken_off():
    assert clues_from("% Of 16-bit samples.\nout = abs(x(:));").of["x"].classes == {"int16"}


@pytest.mark.parametrize(
    "comment",
    [
        "None may be missing",
        "x must not hold NaN.",
        "This is less complex than a loop.",
        "x is not sorted.",
        "x is sorted first, and then summed.",
        "Whether x is positive definite.",
        "Tells whether\n% x is positive definite.",
        "x is the result of a text search.",
        "x: anything but an integer or a sparse matrix",
    ],
)
def test_prose_gives_no_clue(comment):
    plain, commented = clues_from("out = max(x);"), clues_from(f"% {comment}\nout = max(x);")
    assert (commented.of, commented.wishes) == (plain.of, plain.wishes)
