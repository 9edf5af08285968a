"""Each kind of difference gets its cause, and an unrelated port gets none."""

import dataclasses
import re
import tomllib

import numpy as np
import pytest

from pyml.parity import check
from pyml.parity.core.errors import ParityError
from pyml.parity.explain import diagnose
from pyml.parity.explain.causes import Cause

X, A, SQUARE = "x(n)", "A(m,n)", "A(n,n)"
BYTES = "a(n) uint8; b(n) uint8"
WHOLE = "x(n) integer in -50..50"

PAIRS = [
    ("@(x) deal(sin(x), cos(x))", "lambda x: (np.cos(x), np.sin(x))", X, "other"),
    ("@(x) mode(x)", "lambda x: statistics.mode(x)", WHOLE, "tie-order"),
    ("@(A) A'", "lambda A: A", SQUARE, "transpose"),
    ("@(z) z'", "lambda z: z", "z(n) complex", "conjugate"),
    ("@(A) A(:)", "lambda A: A.ravel()", A, "element-order"),
    ("@(x) find(x == max(x), 1)", "numpy:argmax", X, "index-base"),
    ("std", "numpy:std", X, "normalisation"),
    ("@(x) pi * x", "lambda x: 3.14159 * x", X, "precision"),
    ("@(a, b) a + b", "lambda a, b: a + b", BYTES, "integer-saturation"),
    ("@(x) round(x)", "numpy:round", "x(n) in -9..9", "rounding-ties"),
    ("sqrt", "numpy:sqrt", X, "domain"),
    ("@(x) max(x)", "numpy:max", "x(n) nan", "nan-handling"),
    ("@(x) sum(x(isfinite(x)))", "numpy:sum", "x(n) inf", "nan-handling"),
    ("@(x) x / 3", "lambda x: np.float32(x / 3)", X, "precision"),
    (
        "@(x) var(x, 1)",
        "lambda x: np.mean(x * x) - np.mean(x) ** 2",
        "x(n) in 1e5..100001",
        "precision",
    ),
    ("@(A) sum(A, 1)", "lambda A: A.sum(1)", SQUARE, "axis"),
    ("@(x, i) x(i)", "lambda x, i: x[i - 1]", "x(n); i index in 1..n", "index-base"),
    ("@(x) sum(abs(x - circshift(x, 1)))", "lambda x: abs(np.diff(x)).sum()", X, "range-end"),
    ("@(A) sum(A)", "lambda A: A.sum(0)", A, "boundary"),
    ("@(x) sort(x)", "lambda x: x.sort() or x", X, "in-place"),
    ("@() rand(1, 2)", "lambda rng: rng.normal(size=2)", "", "other"),
    (
        "@(a) fzero(@(x) x^3 - a, [0 3], optimset('TolX', 1e-6))",
        "lambda a: a ** (1 / 3)",
        "a in 1..8",
        "precision",
    ),
    ("@(x) nthargout(2, @max, x) - 1", "lambda x: len(x) - 1 - x[::-1].argmax()", X, "tie-order"),
]
# Only an edit can show these causes. The answers and the inputs would fit others as well.
UNPROVEN = [
    ("@(x) max(x)", "lambda x: max([0, *x])", "x(n); size n in 4..9", "boundary"),
    (
        "@(x) nthargout(2, @sort, nthargout(2, @sort, x))",
        "lambda x: 1 + (x[:, None] > x).sum(1)",
        "x(n) integer in 0..5000",
        "tie-order",
    ),
    ("@(a, b) a + b - b", "lambda a, b: a.copy()", "a(n) int16; b(n) int16", "integer-saturation"),
    ("@(k) mod(-k, 5)", "lambda k: 5 - k % 5", "k integer in 0..99", "boundary"),
    ("@(x) x / 4", "lambda x: np.full_like(x, x / 4)", WHOLE, "integer-truncation"),
    ("@(x) rem(x, 7)", "lambda x: x % 7", WHOLE, "sign-of-remainder"),
    ("@(x) 2 * x", "lambda x: np.r_[2 * x[:-1], x[-1]]", X, "range-end"),
    ("@(x, k) x * max(k, 1)", "lambda x, k: x * k", "x; k integer in 0..5", "boundary"),
    ("@(x) sum(x(1:min(end, 12)))", "numpy:sum", "x(n) in 1..2; size n in 1..20", "range-end"),
    ("@(x) x(ceil(end / 2))", "lambda x: x[len(x) // 2]", X, "range-end"),
    ("@(x) x(end)", "lambda x: x[len(x)]", X, "index-base"),
    ("@(s) numel(strsplit(s, ','))", "lambda s: len(s.split(','))", "s(n) char", "default-differs"),
    ("@(x) x > 0.35", "lambda x: x >= 0.35", "x(n) in 0..1", "boundary"),
]


@pytest.fixture
def examine(monkeypatch):
    """Check a pair that differs, and give what `look` makes of its study while Octave is there."""

    def examine(look, *pair, **options):
        seen = []

        def explain(study, known):
            with np.errstate(all="ignore"):
                seen.append(look(study))
            return []

        with monkeypatch.context() as patch:
            patch.setattr(diagnose, "explain", explain)
            assert check(*pair, seed=1, **options).verdict == "differ"
        return seen[0]

    return examine


def all_causes(study):
    """Unlike `explain`, this lets an experiment's exception through."""
    return [found.cause for experiment in diagnose.EXPERIMENTS for found in experiment(study, ())]


@pytest.mark.usefixtures("no_edits")
@pytest.mark.parametrize(("original", "port", "inputs", "cause"), PAIRS, ids=[p[0] for p in PAIRS])
def test_the_cause_is_found_in_a_port_that_cannot_be_edited(original, port, inputs, cause):
    assert cause in check(original, port, inputs, seed=1).causes[:2]


@pytest.mark.usefixtures("no_edits")
@pytest.mark.parametrize(("original", "port", "inputs", "cause"), UNPROVEN)
def test_no_cause_is_guessed_from_a_pattern(original, port, inputs, cause):
    result = check(original, port, inputs, seed=1)
    assert result.verdict == "differ"
    assert result.causes in ([], [cause])


@pytest.mark.parametrize(
    ("original", "port", "inputs"),
    [
        ("@(x) sin(x) + x .^ 2", "lambda x: np.tanh(x) + 3", X),
        ("@(A) cumsum(A, 1) + 5", "lambda A: np.arctan(A)", A),
        ("@(x) num2str(x)", "lambda x: 'no'", "x"),
        ("@(x) {x + 5, 'a'}", "lambda x: [np.cos(x), 'a']", X),
        ("@(s) struct('a', s.x + 5)", "lambda s: {'b': 1}", "s.x(n)"),
        ("@(A) A + speye(rows(A))", "lambda A: A.tanh()", "A(n,n) sparse"),
        ("@(x) x", "lambda x: {}[x]", "x"),
    ],
)
def test_nothing_raises_or_explains_an_unrelated_port(examine, original, port, inputs):
    assert examine(all_causes, original, port, inputs) == []


def test_an_own_comparison_raises_nothing(examine):
    own = examine(all_causes, "@(x) x", "lambda x: x + 3", X, compare=np.allclose)
    assert not own


def test_a_figure_raises_nothing(examine):
    plot = "lambda: matplotlib.pyplot.plot([4, 9])"
    assert not examine(all_causes, "@() plot([1 2])", plot, "", "figure")


def test_broken_or_absent_experiments_leave_the_other_evidence(examine):
    explain = diagnose.explain

    def refuse(cases):
        raise ParityError("Octave crashed")

    def look(study):
        changes = ({"try_cases": refuse}, {"try_cases": lambda cases: []})
        return [explain(dataclasses.replace(study, **change))[0].cause for change in changes]

    assert examine(look, "std", "numpy:std", X) == ["normalisation"] * 2


def test_it_is_repeatable_and_asks_octave_twice_at_most(examine):
    explain = diagnose.explain

    def look(study):
        calls = []
        counted = dataclasses.replace(
            study, try_cases=lambda cases: calls.append(1) or study.try_cases(cases)
        )
        return explain(counted), explain(dataclasses.replace(study)), len(calls)

    first, second, calls = examine(look, "@(x) x > 0", "lambda x: x >= 0", X)
    assert first == second != []
    assert calls <= 2


def test_a_huge_case_is_left_alone(examine):
    def look(study):
        case = study.witness.case._replace(values=(np.zeros((300_000, 1)),))
        huge = study.witness._replace(case=case)
        failing = [huge, *study.failing]
        return all_causes(dataclasses.replace(study, witness=huge, failing=failing))

    assert not examine(look, "std", "numpy:std", X)


@pytest.mark.parametrize(
    ("original", "port", "inputs", "outputs", "line"),
    [
        (
            "@(A) eig(A)",
            "lambda A: (np.linalg.eigh(A)[1], np.diag(np.linalg.eigh(A)[0]))",
            "A(n,n) symmetric; size n in 1..5",
            "V; D",
            'outputs = "V up to sign; D"',
        ),
        (
            "roots",
            "lambda p: np.roots(p)[::-1]",
            "p(n); size n in 1..6",
            "r",
            'outputs = "r unordered"',
        ),
        (
            "@(x) x .* (1 + 1e-5 * (abs(x) > 2e3))",
            "lambda x: x",
            X,
            "r",
            r'inputs = "x\(n\) in -1000..1000"',
        ),
        ("@(x) max(x)", "numpy:argmax", X, "~; at", 'outputs = "~; at index"'),
        (
            "@(x) nthargout(3, @unique, x)",
            "lambda x: [list(dict.fromkeys(x)).index(v) for v in x]",
            "x(n) integer in 1..4; size n in 5..9",
            "c",
            'outputs = "c labels"',
        ),
        (
            "@(a) fzero(@(x) x^3 - a, [0 3], optimset('TolX', 1e-6))",
            "lambda a: a ** (1 / 3)",
            "a in 1..8",
            "x",
            r'outputs = "x rtol .*"',
        ),
    ],
)
def test_the_line_that_it_prints_makes_the_pair_agree(original, port, inputs, outputs, line):
    spec = {"inputs": inputs, "outputs": outputs}
    printed = re.search(line, str(check(original, port, **spec, seed=1)))
    assert printed
    assert (
        check(original, port, **spec | tomllib.loads(printed[0]), seed=2, cases=100).verdict
        == "agree"
    )


@pytest.mark.parametrize(
    ("original", "port", "inputs"),
    [
        ("@(x) -x", "lambda x: x", X),
        ("@(x) 1 + (x > 0)", "lambda x: 1 * (x <= 0)", X),
        ("@(x, y) abs(x) + y", "lambda x, y: x + y", "x; y"),
        ("@(x) min(x, 5000)", "lambda x: x", X),
        ("@(x) sort(x)", "lambda x: np.roll(np.sort(x), 2)", X),
        ("@(x) sum(x > 0)", "lambda x: np.count_nonzero(x > 0) - len([0])", X),
        ("@(x) x / 3", "lambda x: x * 0.33333", X),
        ("@(A) eig(A)", "lambda A: np.linalg.eigvalsh(A + 1)", "A(n,n) symmetric"),
    ],
)
def test_a_real_fault_is_offered_no_declaration(original, port, inputs):
    result = check(original, port, inputs, seed=1)
    assert result.verdict == "differ"
    assert "declare" not in str(result)


def test_the_manual_lists_every_cause(root):
    manual = (root / "docs" / "causes.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE)) == {c.label for c in Cause}
