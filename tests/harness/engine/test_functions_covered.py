"""`--cover` counts the functions that never ran, and measures code however it is reached."""

import pytest

from pyml.parity import check

TWICE = "function y = f(x, k)\ny = k * x;\nend\n"
PLAIN = "def f(x, k): return k * x"
BRANCHING = "(x, k):\n    if k > 1:\n        return 2 * x\n    return x\n"
# With k = 1 some code never runs, and with k in {1, 2} all of it does.
ORIGINALS = {
    "anonymous": "function y = f(x, k)\nops = {@(t) t, @(t) plus(t, t)};\ny = ops{k}(x);\nend\n",
    "nested": "function y = f(x, k)\ny = x;\narrayfun(@(~) more(), 2:k);\n"
    "function more()\ny = y + x;\nend\nend\n",
    "in another file": "function y = f(x, k)\nops = {@double, @twice};\ny = ops{k}(x);\nend\n",
}
PORTS = {
    "lambda in a table": "OPS = {1: (lambda x: x, ''), 2: (lambda x: 2 * x, '')}\n"
    "def f(x, k): return OPS[k][0](x)",
    "nested": "def f(x, k):\n    def twice(t): return 2 * t\n    return [float, twice][k - 1](x)",
    "in another module": "import helpers\ndef f(x, k): return [float, helpers.twice][k - 1](x)",
    "by its name as text": f"def _do{BRANCHING}def f(x, k): return globals()['_d' + 'o'](x, k)",
    "single dispatch": "import functools\n@functools.singledispatch\ndef g(x, k): return x\n"
    f"@g.register(float)\ndef _{BRANCHING}def f(x, k): return g(float(x), k) + g(0, k)",
    "decorated without wraps": "import helpers\ndef twice(x): return 2 * x\n"
    "@helpers.logged\ndef f(x, k): return {1: float, 2: twice}[k](x)",
    "decorated by a library": f"import numpy as np\n@np.errstate(all='ignore')\ndef f{BRANCHING}",
}
HELPERS = """def twice(x): return 2 * x
def unrelated(x): return 1 if x else 2
def logged(function):
    def wrapper(x, k): return function(x, k)
    return wrapper
"""


@pytest.fixture
def covered(write):
    def covered(original, port, choices="{1, 2}"):
        write("twice.m", "function y = twice(x)\ny = 2 * x;\nend\n")
        write("helpers.py", HELPERS)
        files = write("f.m", original), f"{write('port.py', port)}:f"
        return check(*files, f"x; k in {choices}", seed=1, cases=20, cover=100)

    return covered


@pytest.mark.parametrize(
    ("original", "port"),
    [
        *(pytest.param(code, PLAIN, id=f"original {name}") for name, code in ORIGINALS.items()),
        *(pytest.param(TWICE, code, id=f"port {name}") for name, code in PORTS.items()),
    ],
)
def test_code_that_never_ran_is_not_covered(covered, original, port):
    results = [covered(original, port, choices) for choices in ("{1}", "{1, 2}")]
    assert [result.verdict for result in results] == ["inconclusive", "agree"], results
    assert "were reached" in results[0].reason


def test_straight_code_that_ran_is_complete(covered):
    original = "function y = f(x, k)\ng = @(t) same(k * t);\ny = g(x);\nfunction x = same(x)\n"
    port = (
        "class Gain:\n    def of(self, x, k): return k * x\n    def __repr__(self): return ''\n"
        "def unused(x): return 1 if x else 2\ndef f(x, k): return Gain().of(x, k)"
    )
    assert str(covered(original, port)).endswith("20 cases, reaching every branch of the original")


def test_anonymous_functions_keep_their_meaning(covered):
    original = """function g = f(x, k)
      both = @(varargin) deal(varargin{:}); quiet = @() warning('off', 'a:b'); v = [1, x];
      last = @(~) v(end); pick = {@(s) s.a, @(t) t + 1};
      quiet(); [a, b] = both(last(0), pick{1}(struct('a', k)));
      c = pick{2}(-1); g = @(t) a * b * t + c;
    """
    result = covered(original, "def f(x, k): return lambda t: x * k * t")
    assert not result.notes
    assert result.verdict == "agree", result


COMPILED = {
    "numba": f"import numba\n@numba.njit\ndef f{BRANCHING}",
    "numba helper": f"import numba\n@numba.njit\ndef g{BRANCHING}def f(x, k): return g(x, k)",
    "jax": "import jax\njax.config.update('jax_enable_x64', True)\n"
    "@jax.jit\ndef f(x, k): return jax.numpy.where(k > 1, 2 * x, x)",
    "jax within": "import jax\njax.config.update('jax_enable_x64', True)\n"
    "def f(x, k): return jax.jit(lambda t, n: jax.numpy.where(n > 1, 2 * t, t))(x, k)",
}


@pytest.mark.parametrize("name", COMPILED)
def test_compiled_code_is_said_not_to_be_measured(covered, name):
    pytest.importorskip(name.split()[0])
    result = covered(TWICE, COMPILED[name])
    assert (result.verdict, result.evidence.compared) == ("inconclusive", 20), result
    assert "could not be measured" in result.reason
    assert "compiled or traced" in "".join(result.notes)
