"""Edits of the port: the right one is found and quoted, and trying them does no harm."""

import sys

import numpy as np
import pytest

from pyml.parity import check
from pyml.parity.sides.port import memory

X, A = "x(n)", "A(m,n)"
SEEN = []


def counts_to_n(x):
    total = 0.0
    for k in range(1, len(x)):
        total += x[k - 1]
    return total


def weighs_from_zero(x):
    return sum_by_weight(x)


def sum_by_weight(x):
    total = 0.0
    for k, value in enumerate(x):
        total += k * value
    return total


def steps_in_turn(a, b):
    a = a + b
    b = b - a
    return np.array([a, b])


def reads_what_it_wrote(x):
    y = x.copy()
    for k in range(1, len(y)):
        y[k] = y[k] - y[k - 1]
    return y


def shares_an_array(x):
    y = x * 2
    z = y
    z[0] = 0
    return y + z


def counts_once(i):
    counts = np.zeros(3)
    counts[i] += 1
    return counts


def keeps_the_last(x):
    best, place = -np.inf, 0
    for k, value in enumerate(x):
        if value >= best:
            best, place = value, k + 1
    return place


@pytest.mark.parametrize(
    ("original", "port", "inputs", "cause", "edit"),
    [
        ("@(x) sum(x)", counts_to_n, X, "range-end", "range(1, len(x) + 1)"),
        ("@(x) (1:numel(x)) * x", weighs_from_zero, X, "index-base", "(k + 1) * value"),
        ("@(a, b) [a + b; b - a]", steps_in_turn, "a; b", "update-order", "a, b = (a + b, b - a)"),
        ("@(x) [x(1); diff(x)]", reads_what_it_wrote, X, "update-order", "old_y[k - 1]"),
        ("@(x) [2 * x(1); 4 * x(2:end)(:)]", shares_an_array, X, "in-place", "z = y.copy()"),
        ("@(i) accumarray(i, 1, [3 1])", counts_once, "i(n) index in 1..3", "other", "np.add.at"),
        ("@(x) nthargout(2, @max, x)", keeps_the_last, X, "tie-order", "value > best"),
        ("@(x) sum(x(2:end))", lambda x: x[2:].sum(), X, "index-base", "x[1:]"),
        ("@(A) sum(A, 1)", "lambda A: A.sum(1)", A, "axis", "A.sum(0)"),
        (
            "@(A) A - mean(A, 2)",
            "lambda A: A - A.mean(axis=1)",
            "A(n,n)",
            "broadcast",
            "keepdims=True",
        ),
        ("@(A) gradient(A)", "lambda A: np.gradient(A)[0]", "A(3,4)", "axis", "np.gradient(A)[1]"),
        (
            "@(k) k ^ 30",
            "lambda k: np.int64(k) ** 30",
            "k integer in 1..40",
            "integer-saturation",
            "1.0 *",
        ),
        ("@(A) A * A", "lambda A: A * A", "A(n,n)", "matrix-vs-elementwise", "A @ A"),
        (
            "@(x) fix(x / 3)",
            "lambda x: x // 3",
            "x(n) integer",
            "integer-truncation",
            "np.trunc(x / 3)",
        ),
        (
            "@(x) prctile(x, 25)",
            "lambda x: np.percentile(x, 25)",
            X,
            "default-differs",
            "method='hazen'",
        ),
        ("@(x) 1 ./ x", "lambda x: 1 / (x + 1e-9)", "x(n) in 1..2", "precision", "1 / x"),
        ("@(x) x > 0.3", "lambda x: x > 0.4", "x in 0..1", "other", "x > 0.3"),
    ],
)
def test_the_edit_that_cures_a_port_names_the_cause(original, port, inputs, cause, edit):
    first = check(original, port, inputs, seed=1).explanations[0]
    assert first.cause == cause
    assert edit in first.evidence.partition("in place of")[0]


def test_a_port_that_can_write_files_is_not_edited(tmp_path):
    folder = str(tmp_path)

    def port(x):
        np.savetxt(f"{folder}/x.txt", [x[2:].size - x.size])
        return x[2:].sum()

    result = check("@(x) sum(x(2:end))", port, "x(3)", seed=1)
    assert result.verdict == "differ"
    assert "in place of" not in str(result)


def test_an_edited_copy_leaves_the_ports_globals_alone():
    def port(x):
        SEEN[:] = [*{*SEEN, len(x[2:])}]
        return x[2:].sum()

    assert check("@(x) sum(x(2:end))", port, "x(3)", seed=1).causes[0] == "index-base"
    assert SEEN == [1]


def test_an_edit_that_never_ends_a_loop_is_passed_over():
    def port(x):
        rest = x
        while rest > 0:
            rest = rest // 2
        return rest + x + 2

    assert "x + 7" in str(check("@(x) x + 7", port, "x integer in 1..9", seed=1))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the ceiling")
def test_an_edit_may_not_allocate_gigabytes():
    limited = memory.limit(100_000_000)
    with limited():
        assert np.zeros(10**6).size
        with pytest.raises(MemoryError):
            np.zeros(2**28)
    assert np.zeros(2**28).size


def test_a_crash_is_not_cured_by_an_edit_that_skips_its_line():
    def port(x):
        for step in range(len(x) - 2):
            x = {"a": x}[step]
        return x

    result = check("@(x) x", port, "x(3)", seed=1)
    assert result.verdict == "differ" and "range(" not in str(result.explanations)


def test_a_blind_edit_must_cure_every_gross_case():
    def port(x, k):
        y = np.sin(x) * 7
        return y  # noqa: RET504  (`return x` is right in all but two of the cases)

    examples = [(1 + k / 17, k) for k in range(16)]
    result = check("@(x, k) x + (k > 13) * cos(x)", port, examples=examples, seed=1)
    assert result.verdict == "differ" and "in place of" not in str(result)
