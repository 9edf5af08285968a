"""An Inf or a NaN that the original gives on purpose is an answer, which inference must keep."""

import numpy as np
import pytest

from pyml.parity import check

ROWS = {
    "a scale that is not positive": (
        "y = f(x, s)\nif s <= 0, y = -Inf; return; end\ny = -x / s ^ 2 - log(s);",
        lambda x, s: -np.inf if s <= 0 else -x / s**2 - np.log(s),
        lambda x, s: np.inf if s <= 0 else -x / s**2 - np.log(s),
    ),
    "a mask": (
        "y = f(x)\ny = sqrt(1 - x(:) .^ 2);\ny(abs(x(:)) > 1) = NaN;",
        lambda x: np.sqrt(np.where(abs(x) > 1, np.nan, 1 - x**2)),
        lambda x: np.sqrt(np.maximum(1 - x**2, 0)),
    ),
    "a default that stays": (
        "y = f(lo, hi)\ny = nan;\nif lo <= hi, y = hi - lo; end",
        lambda lo, hi: hi - lo if lo <= hi else np.nan,
        lambda lo, hi: abs(hi - lo),
    ),
    "too few elements": (
        "y = f(x)\nif numel(x) < 3, y = NaN; else, y = sum(x(3:end)); end",
        lambda x: np.nan if len(x) < 3 else x[2:].sum(),
        lambda x: x[2:].sum(),
    ),
    "a count of zero": (
        "y = f(n)\nif n < 1, y = Inf; else, y = sum(1:n); end",
        lambda n: np.inf if n < 1 else n * (n + 1) / 2,
        lambda n: n * (n + 1) / 2,
    ),
}


@pytest.mark.parametrize(("code", "right", "wrong"), ROWS.values(), ids=ROWS)
def test_a_deliberate_answer_is_compared(write, code, right, wrong):
    original = write("f.m", f"function {code}\nend\n")
    results = [check(original, port, seed=1, cases=30) for port in (right, wrong)]
    assert [result.verdict for result in results] == ["agree", "differ"], results


def test_an_accidental_inf_stays_outside_the_inputs(write):
    code = "function y = f(x)\nleast = Inf;\nif x < least, least = x; end\ny = 1 / least;\nend\n"
    result = check(write("f.m", code), lambda x: 1 / float(x), seed=1, cases=30)
    assert result.verdict == "agree", result
