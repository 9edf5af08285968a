"""The rounding rule on its own: both sides are Python functions, so each test sees one ground."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyml.parity.compare.closeness import close, gaps, ulp
from pyml.parity.compare.rounding.measure import ProbeRunner
from pyml.parity.compare.rounding.nudges import DOUBLE, Nudger, is_decimal
from pyml.parity.compare.rounding.probes import STAGES, NoiseProbe
from pyml.parity.compare.rounding.rule import ANY_CASE, MOST_CASES
from pyml.parity.compare.ruling import Ruling, Status
from pyml.parity.compare.suspect import Suspect
from pyml.parity.compare.values import match
from pyml.parity.core.model import Case, Form, Outcome, Trial
from pyml.parity.core.spec import parse_outputs

OUTPUTS = parse_outputs("y")[0]
REAL, INTEGER = Form("vector", "real"), Form("vector", "integer")
LONG = [math.pi / 7, math.e / 3, math.sqrt(2)]


def side(function):
    def run(cases, *channels):
        with np.errstate(all="ignore"):
            answers = [function(case.values[0].ravel()) for case in cases]
        return [Outcome((np.reshape(answer, (-1, 1)),)) for answer in answers]

    return run


def ruled(original, port, x, limit=ANY_CASE, form=REAL):
    case = Case((np.array(x, float)[:, None],), (form,))
    trial = Trial(case, *side(original)([case]), *side(port)([case]))
    found = match(OUTPUTS, trial.original.values, trial.port.values)
    ruling = Ruling(trial, Status.SUSPECT, found.differences, found.leaves)
    suspect = Suspect(ruling, OUTPUTS, limit)
    for stage, probes in enumerate(STAGES):
        for seen, function in ((suspect.original, original), (suspect.port, port)):
            seen.tracks |= ProbeRunner(side(function), False).observe([suspect.case], probes)[0]
        if suspect.is_open:
            suspect.review(stage, with_port=True)
    return ruling.status


def scaled_to_range(x, guard):
    return (x[0] - x.min()) / np.ptp(x) if np.ptp(x) else x.dtype.type(guard)


def chaos(x, step):
    for _ in range(100):
        x = step(x)
    return x


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


AGREES, DIFFERS, ILL = Status.AGREES, Status.DIFFERS, Status.ILL_CONDITIONED
EXAMPLES = {
    "conditioning": (np.sum, lambda x: x.sum() + 1e-9, [1e8 / 3, -1e8 / 3 + 0.1], AGREES),
    "no conditioning": (np.sum, lambda x: x.sum() + 1e-9, LONG, DIFFERS),
    "a step of noise": (lambda x: 1 - sigmoid(x), lambda x: sigmoid(-x), [22.1], AGREES),
    "a step to cents": (lambda x: np.floor(x * 100) / 100, lambda x: x, [1e6 + 1 / 3], DIFFERS),
    "a tiny element": (lambda r: np.r_[r, r**-3], lambda r: np.r_[r, 0], [1e6 / 3], DIFFERS),
    "the port's noise": (lambda x: x, lambda x: (x + 1e4) - 1e4, LONG, AGREES),
    "too much of it": (lambda x: x, lambda x: (x + 1e8) - 1e8, LONG, DIFFERS),
    "a guard": (
        lambda x: scaled_to_range(x, 1 / 3),
        lambda x: scaled_to_range(x, 0.333),
        [math.e] * 3,
        DIFFERS,
    ),
    "a floor of eps": (lambda x: np.maximum(x, DOUBLE), lambda x: x, [0], DIFFERS),
    "a half": (lambda x: np.floor(x + 0.5), np.round, [2.5], DIFFERS),
    "a written threshold": (lambda x: x > 0.3, lambda x: x >= 0.3, [0.3, *LONG], DIFFERS),
    "a long threshold": (lambda x: x * x > 2, lambda x: x > 2**0.5, [2**0.5], ILL),
    "a sum on a threshold": (
        lambda x: x[0] + x[1] + x[2] > 0.6,
        lambda x: x[2] + x[1] + x[0] > 0.6,
        [0.1, 0.2, 0.3],
        ILL,
    ),
    "a pole": (lambda x: 1 / (x[0] - x[1]), lambda x: 1e30, [math.e] * 2, ILL),
    "chaos": (
        lambda x: chaos(x, lambda y: 4 * y * (1 - y)),
        lambda x: chaos(x, lambda y: 4 * y - 4 * y * y),
        [0.3],
        ILL,
    ),
}


@pytest.mark.parametrize(("original", "port", "x", "status"), EXAMPLES.values(), ids=EXAMPLES)
def test_each_ground_and_its_limit(original, port, x, status):
    assert ruled(original, port, x) is status


@pytest.mark.parametrize(("ulps", "status"), [(3, AGREES), (20, DIFFERS)])
def test_the_limit_for_most_cases(ulps, status):
    def port(x):
        return 3 * x + ulps * np.spacing(3 * x)

    assert ruled(lambda x: 3 * x, port, LONG, MOST_CASES) is status
    assert ruled(lambda x: 3 * x, port, LONG, ANY_CASE) is AGREES


def test_whole_numbers_are_exact_unless_they_are_whole_by_chance():
    stamps = [1.7e15, 1.7e15 + 4000]
    assert ruled(np.diff, lambda t: np.diff(t) + 1, stamps, form=INTEGER) is DIFFERS
    large = [2.0**26, 2.0**26]
    assert ruled(np.prod, lambda k: np.exp(np.log(k).sum()), large, form=INTEGER) is AGREES


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(EXAMPLES)), st.integers(-30, 30), st.integers(-30, 30))
def test_units_never_change_a_ruling(name, of_input, of_output):
    original, port, x, status = EXAMPLES[name]

    def in_units(function):
        def converted(given):
            answer = np.asarray(function(np.ldexp(given, -of_input)))
            return answer if answer.dtype == bool else np.ldexp(answer, of_output)

        return converted

    bound = np.ldexp(1e9, of_input)
    form = REAL._replace(low=-bound, high=bound)
    assert ruled(in_units(original), in_units(port), np.ldexp(x, of_input), form=form) is status


def test_a_nudge_keeps_range_symmetry_and_what_is_not_finite():
    matrix = np.array([[1, 0.1, np.inf], [0.1, 0, 0.7], [np.inf, 0.7, 0.3]])
    case = Case((matrix,), (Form("array", "real", 0, 1),))
    (moved,) = (c.values[0] for c in Nudger(case).along(NoiseProbe("any", "normwise", (1000,))))
    finite = np.isfinite(matrix)
    assert (moved == moved.T).all()
    assert ((moved != matrix) == finite).all()
    assert (moved[finite] >= 0).all() & (moved[finite] <= 1).all()


def test_what_counts_as_written():
    numbers = np.array([0.3, 1e-9, 273.15, 0.3 * 2.0**-20, 1 / 3, math.sqrt(2)])
    assert is_decimal(numbers, DOUBLE).tolist() == [True] * 4 + [False] * 2


def test_closeness():
    original = np.array([1, np.nan, np.inf, np.inf, 0])
    other = np.array([1 + 4 * DOUBLE, np.nan, np.inf, -np.inf, 1e-20])
    assert gaps(original, other).tolist() == [4 * DOUBLE, 0, 0, np.inf, 1e-20]
    assert close(original, other, 4).tolist() == [True, True, True, False, False]
    assert close(original, other, 4, normwise=True)[-1]
    assert ulp(np.array([1.9]), DOUBLE) == np.spacing(1.9)
