"""Expressions are grouped as MATLAB groups them, which Octave's own answers confirm."""

from pathlib import Path

import pytest

from pyml.parity import check
from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.expressions import expression_of

GROUPED = {
    "-a ^ 2": "(-(a ^ 2))",
    "a ^ -b": "(a ^ (-b))",
    "a ^ b ^ c": "((a ^ b) ^ c)",
    "a - b - c": "((a - b) - c)",
    "a / b * c": "((a / b) * c)",
    "a > 1 & b": "((a > 1) & b)",
    "a > 2 | b > 2 & c > 2": "((a > 2) | ((b > 2) & (c > 2)))",
    "~a == b": "((~a) == b)",
    "(a + b) * c": "((a + b) * c)",
    "sum(1:a + b)": "sum((1:(a + b)))",
}


def bracketed(expression):
    parts = [bracketed(operand) for operand in expression.operands]
    if expression.kind == "call":
        return f"{expression.label}({', '.join(parts)})"
    if expression.kind == "range":
        return f"({':'.join(parts)})"
    if len(parts) == 1:
        return f"({expression.label}{parts[0]})"
    return f"({parts[0]} {expression.label} {parts[1]})" if parts else expression.label


@pytest.mark.parametrize(("written", "grouped"), GROUPED.items())
def test_operators_are_grouped_by_precedence(written, grouped):
    parsed = parser.parse_file(f"y = {written};\n".encode(), Path("f.m"))
    (assignment,) = parser.descendants(parsed.root, "assignment")
    assert bracketed(expression_of(assignment.children[-1])) == grouped


@pytest.mark.parametrize(
    ("forms", "verdict"), [(GROUPED, "agree"), ({"a ^ b ^ c": "a ^ (b ^ c)"}, "differ")]
)
def test_octave_groups_them_so_too(forms, verdict):
    same = " && ".join(f"isequal({written}, {grouped})" for written, grouped in forms.items())
    original, inputs = f"@(a, b, c) c * ({same})", "a in 1..3; b in 1..3; c in 1..3"
    assert check(original, "lambda a, b, c: c", inputs, seed=1, cases=100).verdict == verdict
