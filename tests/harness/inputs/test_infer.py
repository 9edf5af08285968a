"""Inferred specs: each lets a right port agree and catches its wrong twin."""

import contextlib
import textwrap

import numpy as np
import pytest
from numpy.typing import ArrayLike, NDArray

from pyml.parity import check
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Pair
from pyml.parity.core.target import resolve
from pyml.parity.inputs.infer import infer_pair
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port import load


@pytest.fixture
def original(write):
    """A function named f, or a script, from its text. Names and handles pass through."""

    def original(code):
        return str(write("f.m", textwrap.dedent(code))) if "\n" in code else code

    return original


@pytest.fixture
def infer(original):
    def infer(code, port):
        pair = Pair("f", original(code), port)
        with contextlib.closing(Original(pair, resolve(pair), 30)) as opened:
            opened.open()
            return infer_pair(pair, opened, load(port, pair.folder, 30)).spec

    return infer


def function(signature, body):
    return f"function {signature}\n{textwrap.dedent(body)}\nend\n"


SPECS = {
    "sizes that a product ties": (
        function("J = f(X, y, theta)", "J = sum((X * theta - y) .^ 2);"),
        lambda X, y, theta: np.sum((X @ theta - y) ** 2),
        "X(m,n); y(m); theta(n)",
    ),
    "a row, where a column would be broadcast": (
        "@(x) x .* (1:numel(x))",
        lambda x: x * np.arange(1, len(x) + 1),
        "x(n) row",
    ),
    "a row that is meant to be broadcast": (
        "@(X, mu) X - mu",
        lambda X, mu: X - mu,
        "X(m,n); mu(n) row",
    ),
    "a count up to a size": ("@(x, k) x(1:k)", lambda x, k: x[:k], "x(n); k integer in 1..n"),
    "0-based positions": ("@(x, at) x(at(:))", lambda x, at: x[at], "x(m); at(n) index in 1..m"),
    "1-based positions": ("@(x, at) x(at)", lambda x, at: x[at - 1], "x(n); at integer in 1..n"),
    "a fixed extent": ("@(P) P(:, 1) + P(:, 2)", lambda P: P[:, 0] + P[:, 1], "P(n,2)"),
    "columns named by a range": (
        "@(P) P(:, 1:2) - P(:, 3:4)",
        lambda P: P[:, :2] - P[:, 2:],
        "P(n,4)",
    ),
    "a covariance stays square": (
        function("w = f(S)", "% S is positive definite.\nw = S \\ ones(rows(S), 1);"),
        lambda S: np.linalg.lstsq(S, np.ones(len(S)))[0],
        "S(n,n) spd",
    ),
    "a mask": (
        function("A = f(A, seen)", "A(~seen) = 0;"),
        lambda A, seen: np.where(seen, A, 0),
        "A(n); seen(n) logical",
    ),
    "a threshold on a selection": (
        function("k = f(x, height)", "k = find(diff(x) > 0);\nk = k(x(k) >= height);"),
        lambda x, height: 1 + np.flatnonzero((np.diff(x) > 0) & (x[:-1] >= height)),
        "x(n); height; size n in 2..inf",
    ),
    "a scalar raised to a range": (
        "@(r, n) sum((1 + r) .^ -(1:n))",
        lambda r, n: np.sum((1 + r) ** -np.arange(1.0, n + 1)),
        "r in 0..10; n integer in 1..10",
    ),
    "a signed class": (
        function("y = f(x)", "% Double signed 16-bit audio.\ny = x(:) + x(:);"),
        lambda x: np.clip(2.0 * x, -32768, 32767),
        "x(n) int16",
    ),
    "an extent fixed out of sight": (
        "@(u, v) cross(u, v)",
        lambda u, v: np.cross(u, v),
        "u(3); v(3)",
    ),
    "a multiple": ("@(x) reshape(x, 2, [])", lambda x: x.reshape(-1, 2).T, "x(2*n)"),
    "one longer than another": (
        "@(y, t) y ./ diff(t)",
        lambda y, t: y / np.diff(t),
        "y(n-1); t(n); size n in 2..inf",
    ),
    "a domain": ("@(x) asin(x)", lambda x: np.arcsin(x), "x(n) in -1..1"),
    "text": ("@(s) upper(s)", lambda s: s.upper(), "s(n) char"),
    "a cell of texts": (
        "@(words) strjoin(words, '-')",
        lambda words: "-".join(words),
        "words{m}(n) char",
    ),
    "an axis": ("@(X, dim) sum(X, dim)", lambda X, axis: X.sum(axis), "X(m,n); dim index in {1,2}"),
    "a name that is a keyword": ("@(in) in(:)", lambda x: x, "in_(n)"),
    "a library function of square matrices": ("det", "numpy.linalg:det", "a(n,n)"),
    "a ufunc": ("hypot", "numpy:hypot", "x1(n); x2(n)"),
    "no arguments": ("@() 3", lambda: 3, ""),
    "Octave's own syntax": (
        """\
        function y = f(x, how, turns)  # it's Octave
          y = 0;
          for i = 1:turns
            if !strcmp(how, "up") && ...
               i != 0
              y -= (x')(:);
            endif
          endfor
        endfunction
        """,
        lambda x, how, turns: -turns * x * (how != "up"),
        "x(n); how in {'up','other'}; turns integer in 0..30",
    ),
    "an arguments block": (
        """\
        function y = f(x, gain, how)
          arguments
            x (1,:) double
            gain (1,1) double {mustBeInRange(gain, 2, 5)}
            how (1,1) double {mustBeMember(how, [1, 4])}
          end
          y = x * gain;
        end
        """,
        lambda x, gain, how: x * gain,
        "x(n) row; gain in 2..5; how in {1,4}",
    ),
    "a struct, read in a subfunction": (
        "function y = f(x, opts)\ny = g(x, opts);\nend\n"
        "function y = g(v, o)\ny = repmat(v(:), o.copies, 1) * o.gain;\nend\n",
        lambda x, opts: np.tile(x, opts["copies"]) * opts["gain"],
        "x(n); opts.copies integer in 1..10; opts.gain in 0..10",
    ),
    "a class named in a comment": (
        function("C = f(A, B)", "% Adds two uint8 images.\nC = A + B;"),
        lambda A, B: A + B,
        "A(m,n) uint8; B(m,n) uint8",
    ),
    "a script": ("y = 2;\n", lambda: {"y": 2}, ""),
    "a script's presets": ("y = X * w;\n", lambda X, w: {"y": X @ w}, "X(m,n); w(n)"),
}


@pytest.mark.parametrize(("code", "port", "spec"), SPECS.values(), ids=SPECS)
def test_spec(infer, code, port, spec):
    assert infer(code, port) == spec


def annotated(x: np.ndarray, places: int, up: bool):
    return x


def test_annotations_are_read(infer):
    spec = infer("@(x, a, b) x + a + b", annotated)
    assert spec == "x(n); a integer in -1000..1000; b logical"


def noisy(x, rng):
    return x + rng.random()


def clipped(x, top=2):
    return np.minimum(x, top)


def clipped_elsewhere(x, top=3):
    return np.minimum(x, top)


TWINS = {
    "a library name": ("std", "lambda x: np.std(x, ddof=1) if len(x) > 1 else 0", "numpy:std"),
    "random draws": ("@(x) x + rand()", noisy, lambda x, rng: x - rng.random()),
    "defaults that differ": (
        function("y = f(x, top)", "if nargin < 2, top = 2; end\ny = min(x(:), top);"),
        clipped,
        clipped_elsewhere,
    ),
    "a port that raises on every array": (
        "@(z) 1 ./ (1 + z .^ 2)",
        lambda z: 1 / (1 + z**2),
        lambda z: 1 / (1 + float(z) ** 2),
    ),
    "a port that raises unless the matrix is square": (
        "@(X) X - mean(X, 2)",
        lambda X: X - X.mean(axis=1, keepdims=True),
        lambda X: X - X.mean(axis=1),
    ),
    "a function of scalars": (
        function("y = f(x)", "if x > 0, y = x; else, y = -2 * x; end"),
        lambda x: x if x > 0 else -2 * x,
        lambda x: abs(x),
    ),
    "a loop that ends only for some inputs": (
        function("steps = f(n)", "steps = 0;\nwhile n ~= 1\nn = n - 1; steps += 1;\nend"),
        lambda n: n - 1,
        lambda n: n,
    ),
}


@pytest.mark.parametrize(("code", "right", "wrong"), TWINS.values(), ids=TWINS)
def test_verdicts(original, code, right, wrong):
    results = [check(original(code), port, seed=1, cases=100) for port in (right, wrong)]
    assert [result.verdict for result in results] == ["agree", "differ"], list(map(str, results))
    assert all(result.inferred and result.inputs in str(result) for result in results)


def test_agreement_plays_no_part(infer):
    """The wrong port would agree on scalars, and on rows of one column."""
    code = "@(X) cumsum(X, 2)"
    assert infer(code, lambda X: X) == infer(code, lambda X: X.cumsum(1)) == "X(m,n)"


def test_a_test_of_orientation_shows_a_vector_and_no_matrix(infer):
    turned = function("y = f(x)", "if size(x, 2) > size(x, 1), x = x'; end\ny = x / size(x, 1);")
    assert infer(turned, lambda x: x / len(x)).startswith("x(n)")


def test_it_asks_when_it_cannot_tell(infer):
    code = function("y = f(x)", "assert(x(1) == 1234.5, 'not the key');\ny = x;")
    with pytest.raises(ParityError, match=r"not the key.*--inputs.*best guess is: x\(n\)"):
        infer(code, lambda x: x)


def test_a_deep_expression_is_no_crash(infer):
    code = function("y = f(x)", "y = x(:)" + " + 1" * 1500 + ";")
    assert infer(code, lambda x: x + 1500) == "x(n)"


@pytest.mark.parametrize(
    "annotation", [ArrayLike, NDArray[np.float64], np.ndarray[tuple[int], np.dtype[np.float64]]]
)
def test_numpys_aliases_stand_for_real_arrays(infer, annotation):
    def port(x: annotation):
        return 2 * x

    assert infer("@(x) 2 * x", port) == "x(n)"
