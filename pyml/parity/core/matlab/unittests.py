"""Files of `matlab.unittest`, which Octave lacks, rewritten to make their calls and check nothing.

See `pyml_run_tests.m`, which runs them.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from pyml.parity.core.matlab import parser, rewrite
from pyml.parity.core.matlab.parser import Parsed

_ASSERTION = re.compile(r"(verify|assert|assume|fatalAssert)[A-Z]\w*")
_FIXTURE = re.compile(r"[A-Z]\w*Fixture")
_BASE = re.compile(r"matlab\.\w+\.TestCase")
_KEPT_ATTRIBUTES = ("Static", "Constant")
# The attribute of a block of methods, and what `pyml_run_tests` calls such methods.
_ROLES = {
    "TestClassSetup": "before_all",
    "TestMethodSetup": "before_each",
    "Test": "test",
    "TestMethodTeardown": "after_each",
    "TestClassTeardown": "after_all",
}


def is_test_file(parsed: Parsed) -> bool:
    """Returns whether it holds function-based or class-based tests."""
    calls = parser.descendants(parsed.root, "function_call")
    return any(_name_of(call) == "functiontests" for call in calls) or bool(plan_of(parsed))


def plan_of(parsed: Parsed) -> str:
    """Returns a class's tests and fixtures as `pyml_run_tests` takes them; empty if it has none."""
    rows = []
    for block in parser.descendants(parsed.root, "methods"):
        attributes = parser.inside(block, "attributes")
        roles = [_ROLES[name] for name in map(_name_of, attributes) if name in _ROLES]
        in_step = str(any("sequential" in parser.text(each) for each in attributes)).lower()
        for method in parser.parts(block, "function_definition") if roles else ():
            _, *names = map(parser.text, parser.inside(method, "function_arguments"))
            parameters = ", ".join(f"'{name}'" for name in names)
            rows.append(f"'{roles[0]}', '{_name_of(method)}', {{{parameters}}}, {in_step}")
    return f"{{{'; '.join(rows)}}}" if any(row.startswith("'test'") for row in rows) else ""


def for_octave(parsed: Parsed, own: frozenset[str]) -> Iterator[rewrite.Edit]:
    """Yields the edits that take the framework out of a file. `own` are the project's functions."""
    defined = own | set(map(_name_of, parser.descendants(parsed.root, "function_definition")))
    for call in parser.descendants(parsed.root, "function_call"):
        name = _name_of(call)
        if _ASSERTION.fullmatch(name) and name not in defined:
            yield _renamed(call, "pyml_verify")
            if name.endswith("That"):
                yield from _without_constraint(parsed, call)
        elif _FIXTURE.fullmatch(name) and name not in defined:
            yield _renamed(call, f"pyml_fixture('{name}')")
    for command in parser.descendants(parsed.root, "command"):
        if re.match(r"import\s+matlab\.unittest\b", parser.text(command)):
            yield rewrite.replace(parsed, command, "0")
    for attributes in parser.descendants(parsed.root, "attributes"):
        kept = [each for each in attributes.named_children if _name_of(each) in _KEPT_ATTRIBUTES]
        listed = ", ".join(map(parser.text, kept))
        yield rewrite.replace(parsed, attributes, f"({listed})" if kept else "")
    for bases in parser.descendants(parsed.root, "superclasses"):
        for base in (each for each in bases.named_children if _BASE.fullmatch(parser.text(each))):
            yield rewrite.replace(parsed, base, "pyml_test_case")


def _name_of(node: Node) -> str:
    """Returns the name of a call, a function or an attribute."""
    return parser.text(node.child_by_field_name("name") or next(iter(node.named_children), None))


def _is_method(call: Node) -> bool:
    """Whether it is written after a dot, as in `testCase.verifyTrue(x)`."""
    return call.prev_sibling is not None and call.prev_sibling.type == "."


def _renamed(call: Node, name: str) -> rewrite.Edit:
    """Returns the edit that calls another function, in place of the name and all before its dot."""
    first = call.parent if call.parent and _is_method(call) else call
    return rewrite.Edit(first.start_byte, call.children[0].end_byte, instead=name)


def _without_constraint(parsed: Parsed, call: Node) -> Iterator[rewrite.Edit]:
    """Yields edits that leave only the actual value of `verifyThat(actual, IsEqualTo(...))`."""
    rest = parser.inside(call, "arguments")[1 if _is_method(call) else 2 :]
    return (rewrite.replace(parsed, argument, "[]") for argument in rest)
