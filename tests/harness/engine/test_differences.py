"""Finding every difference, and telling how much each one matters."""

import numpy as np
import pytest

from pyml.parity import check

SHIFTED = "@(X) X + 1"


def listed(result):
    return [example for example, _ in result.differences]


def test_a_small_gap_everywhere_does_not_hide_a_wrong_sign():
    def port(x):
        return 3 * x * (1 + 3e-9), -x if x > 9 else x

    result = check("@(x) deal(3 * x, x)", port, "x in 1..10", "a; b", seed=1)
    gross, small = listed(result)
    assert (gross.difference.part, gross.severity) == ("b", "major")
    assert gross.when.startswith("only where x > ") and gross.failing < result.cases / 2
    assert (small.difference.part, small.severity, small.failing) == ("a", "small", result.cases)
    assert str(result).splitlines()[0].endswith("differs in 2 ways")


def test_ids_are_the_same_on_every_seed():
    def port(X):
        if len(X) == 1:
            raise ValueError(f"a row of {X.size} will not do")
        return X + 1 + 1e-10

    runs = [listed(check(SHIFTED, port, "X(m,n) in 1..2", seed=s, cases=200)) for s in (1, 2, 3)]
    assert len({tuple(example.id for example in run) for run in runs}) == 1
    raised, _ = runs[0]
    assert (raised.severity, raised.when) == ("edge", "only where X has one row")


def test_two_faults_in_one_output_are_told_apart_by_their_inputs():
    def port(X, k):
        return X + 1 + (len(X) == 1) + 2 * (k == 3)

    result = check("@(X, k) X + 1", port, "X(m,n) in 1..2; k in {1, 2, 3, 4}", seed=1)
    whens = [example.when for example in listed(result)]
    assert len(whens) == 2
    assert {when.split(",")[0] for when in whens} == {
        "only where X has one row",
        "only where k is 3",
    }


def test_each_field_of_a_struct_is_a_difference_of_its_own():
    result = check("@(x) struct('a', x, 'b', x)", lambda x: {"a": -x, "b": 2 * x}, "x in 1..2")
    assert [example.difference.part for example in listed(result)] == ["ans.a", "ans.b"]


@pytest.mark.parametrize(("bound", "severity"), [("x >= 5", "edge"), ("x > 4", "major")])
def test_a_tie_that_every_nudge_removes_is_an_edge(bound, severity):
    result = check("@(x) double(x > 5)", f"lambda x: float({bound})", "x in 0..10", seed=1)
    assert [example.severity for example in listed(result)] == [severity]


def test_an_added_constant_is_one_small_difference_even_beside_zero():
    result = check("@(x) abs(x)", lambda x: abs(x) + 1e-10, "x in -10..10", seed=1)
    assert [example.severity for example in listed(result)] == ["small"]


def test_no_line_holds_a_whole_array():
    A = np.random.default_rng(0).random((7, 8))
    result = check("@(A) A", lambda A: A + 1, examples=[(A,)])
    assert result.verdict == "differ"
    assert max(map(len, str(result).splitlines())) < 250


def test_every_wrong_element_is_counted():
    scales = np.array([1e-3, 1e-3, 10, 1e-3])
    result = check("@(x) x .* [1e-3; 1e-3; 10; 1e-3]", lambda x: 1.01 * x * scales, "x(4) in 1..2")
    assert "4 of 4 elements differ" in str(result)


def refuses_long_vectors(x):
    return np.sum(x.reshape(1) if len(x) > 3 else x)


def forgets_a_name(x):
    return np.sum(x) if len(x) <= 3 else undefined  # noqa: F821


@pytest.mark.parametrize(
    ("port", "inputs", "severity"),
    [
        (refuses_long_vectors, None, "edge"),
        (refuses_long_vectors, "x(n)", "major"),
        (forgets_a_name, None, "major"),
        (lambda x: np.sum(x[:3]), None, "major"),
        (lambda x: np.sum(x.reshape(0)), None, "major"),
    ],
)
def test_an_exception_on_guessed_inputs_is_major_only_if_none_explains_it(port, inputs, severity):
    result = check("@(x) sum(x(:)) + 0 * x(1)", port, inputs, seed=1, cases=100)
    assert result.counterexample.severity == severity
