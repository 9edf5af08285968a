"""The inputs and outputs language: what it means, and how it refuses mistakes."""

import contextlib
import os
import random
import re

import numpy as np
import pytest
from hypothesis import find, given
from hypothesis import strategies as st

from pyml.parity import cases
from pyml.parity.core.spec import SpecError, parse_inputs, parse_outputs
from pyml.parity.inputs.generate import domain
from pyml.parity.inputs.generate.families import FAMILIES
from pyml.parity.inputs.generate.sampler import Hints, Sampler

SPECS = [
    "a; y(m); x(m) row; X(m,n); v(m,1); T(m,n,3); w(3*n+1)",
    "k integer in 1..m; i(k) index in 1..m; p(m) in 0..1; m",
    "I(m,n) uint8; J(m) int64; K(n) uint64; L(n) logical; s(n) char; c(n,3) char",
    "z(n) complex nonzero in -1..1; w(n,n) single complex; f(n) single in 0.1..0.3",
    "method in {'linear','a;b'}; dim in {1,2}; v(n) in {0.5,-1}; flag in {true,false}",
    "opts.tol in 0..1; opts.deep.n integer in 1..9; _hidden(2)",
    "t(n) sorted unique; e(n+1) integer sorted unique in 0..20; size n in 2..9",
    "S(n,n) spd; A(n,n) symmetric nan; W(n,n) sparse symmetric in 0..5; Q(n,n) integer spd",
    "x(n) nan inf; y(n) nonzero integer; tiny(n) in 0..1e-9; big in 1e9..inf",
    "x(n); h(k); size k in 1..9; size n in k..30; half(n/2); size z in 0..2; E(z,n)",
    "j(n) int64 in 9007199254740993..9007199254740999; r(n) in -pi..pi; u(n) uint8 nonzero",
]


def samples(spec, count=400, seed=0):
    sampler = Sampler(parse_inputs(spec), Hints((0.35, 12.0, 1e-12), ("a,",)))
    return sampler.block(np.random.default_rng(seed), count)


def in_domain(inputs, sample):
    sizes = sample.sizes
    bounds = ((size.name, *size.bounds(sizes)) for size in inputs.sizes)
    return all(low <= sizes[name] <= high for name, low, high in bounds) and all(
        array.shape == domain.shape_at(variable, sizes) and domain.admits(variable, array, sizes)
        for variable, array in zip(inputs.variables, sample.arrays, strict=True)
    )


@pytest.mark.parametrize("spec", SPECS)
def test_every_generated_sample_is_inside_its_spec(spec):
    inputs, drawn = parse_inputs(spec), samples(spec)
    assert len(drawn) > 100
    assert [sample for sample in drawn if not in_domain(inputs, sample)] == []


@pytest.mark.parametrize("seed", range(3))
def test_every_run_holds_every_family_and_the_extreme_sizes(seed):
    drawn = samples("x(n) nan inf", 200, seed)
    assert {sample.families[0] for sample in drawn} == set(FAMILIES)
    assert {1, 40} <= {sample.sizes["n"] for sample in drawn}
    values = np.concatenate([sample.arrays[0] for sample in drawn]).ravel()
    assert {0, 0.35, 1e6, -1e6, np.inf, -np.inf} <= set(values)
    assert np.isnan(values).any()
    assert (values[np.isfinite(values)] % 1 == 0.5).any()


def test_dense_arrays_and_small_sizes_are_the_majority():
    drawn = [sample.arrays[0] for sample in samples("x(n); size n in 6..inf", 1000)]
    assert np.mean([len(np.unique(x)) == x.size and x.all() for x in drawn]) > 0.5
    assert np.mean([sample.sizes["n"] <= 8 for sample in samples("x(n)")]) > 0.8


def test_integer_classes_reach_their_limits_and_their_low_bits():
    values = {int(v) for sample in samples("x(n) int64") for v in sample.arrays[0].flat}
    assert {-(2**63), 2**63 - 1, 0} <= values
    assert any(2**53 < v < 2**63 - 1 and v % 2 for v in values)


@given(cases(f"{SPECS[0]}; k integer in 1..m; i(2) index in 1..m; s(n) char; I(m) uint8; m"))
def test_what_the_port_receives(args):
    a, y, x, X, v, T, w, k, i, s, I, m = args
    n = len(s)
    assert [type(value) for value in (a, k, s, m)] == [float, int, str, int]
    shapes = [array.shape for array in (y, x, X, v, T, w)]
    assert shapes == [(m,), (m,), (m, n), (m, 1), (m, n, 3), (3 * n + 1,)]
    assert (i.dtype, I.dtype) == (np.int64, np.uint8)
    assert 1 <= k <= m
    assert 0 <= i.min() <= i.max() < m


@given(cases("opts.tol in 0..1; _x; opts.n integer in 1..9; step in {0.5,1,2.0}; how in {'a','b'}"))
def test_structs_choices_and_hidden_names(args):
    opts, step, how = args
    assert [type(value) for value in opts.values()] == [float, int]
    assert repr(step) in ("0.5", "1", "2.0")
    assert how in ("a", "b")


@given(st.data(), st.sampled_from(SPECS))
def test_the_strategy_serves_every_spec(data, spec):
    assert len(data.draw(cases(spec))) == len(parse_inputs(spec).arguments)


def test_the_strategy_shrinks():
    (x,) = find(cases("x(n)"), lambda args: len(set(args[0])) > 1)
    assert sorted(x) == [0, 1]


def test_outputs_count_skipped_places_and_share_a_struct():
    outputs, asked = parse_outputs("~; r.bus; figure; r.gen rtol 1e-6; V up to sign unordered")
    assert asked == 3
    assert [(o.name, o.position, o.slot) for o in outputs[:3]] == [
        ("r.bus", 1, 0),
        ("r.gen", 1, 0),
        ("V", 2, 1),
    ]
    assert (outputs[1].rtol, outputs[2].signless, outputs[3].slot) == (1e-6, True, 2)


@pytest.mark.parametrize(
    ("spec", "message", "under"),
    [
        ("x(n) intger", "Did you mean 'integer'?", "intger"),
        ("x(n) bool", "Did you mean 'logical'?", "bool"),
        ("x(n); siez n in 1..3", "Did you mean 'size'?", "n in"),
        ("x(n); size nn in 1..3", "Did you mean 'n'?", "nn"),
        ("x(n) in 0:1", "in 0..1", ":1"),
        ("x(n), y(n)", "with ';'", ", y"),
        ("x(n; y", "never closed", "(n"),
        ("x in 3..1", "empty", "in"),
        ("x uint8 in 0..300", "0..255", "in 0"),
        ("k integer in 1..m", "not a size", "m"),
        ("a; b in a..9", "use 'where'", "a..9"),
        ("A(m,n) spd", "square", "spd"),
        ("x(n) uint8 nan", "cannot be combined", "uint8"),
        ("x; x", "already declared", "x"),
        ("how in {linear}", "quoted text", "linear"),
        ("size m in n..3; size n in m..3; X(m,n)", "itself", ""),
        ("x(__import__('os'))", "not expected", "'os'"),
        ("x(exit(1))", "allow only", "exit"),
        ("X(1e5,1e5)", "limited to", "X"),
        ("X(n,n); size n in 1..1e5", "limited to", "X"),
        ("x(9^9^9)", "whole number", "9"),
    ],
)
def test_a_mistake_is_pointed_at(spec, message, under):
    with pytest.raises(SpecError, match=re.escape(message)) as raised:
        parse_inputs(spec)
    _, line, caret = str(raised.value).splitlines()
    assert line[caret.index("^") :].startswith(under)


@pytest.mark.parametrize(
    ("spec", "message"),
    [("i indx", "'index'"), ("V upto sign", "'up to sign'"), ("x rtol", "needs a number")],
)
def test_a_mistake_in_outputs(spec, message):
    with pytest.raises(SpecError, match=message):
        parse_outputs(spec)


@pytest.mark.parametrize("spec", ["x" + "(" * 5000, "x;" * 20_000, "x(" + "1," * 50 + "1)"])
def test_a_spec_past_a_limit_is_refused(spec):
    with pytest.raises(SpecError, match="limit"):
        parse_inputs(spec)


def mutated_specs(count):
    rng = random.Random(0)
    seeds = [*SPECS, "x(n); let x = x' * 2; where x(1) > 0", "~; r.a index; V up to sign rtol 1e-3"]
    statements = [part for spec in seeds for part in spec.split("; ")]
    tokens = sorted(set(re.findall(r"\w+|\.\.|\S", " ".join(seeds))))
    tokens += ["\n", "\0", "é", "٣", "1e999", "-", "^", "/0", "%", '"', "9" * 50, "nan", "max("]
    for _ in range(count):
        text = "; ".join(rng.sample(statements, rng.randint(1, 3)))
        pieces = re.findall(r"\w+|\.\.|.", text)
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(len(pieces) + 1)
            pieces[at : at + rng.randint(0, 2)] = rng.choices([*tokens, " "], k=rng.randint(0, 2))
        yield "".join(pieces)


@pytest.mark.filterwarnings("error")
def test_no_spec_gives_a_traceback():
    """Set PYML_FUZZ for a longer run."""
    count, accepted = int(os.environ.get("PYML_FUZZ", "3000")), 0
    for spec in mutated_specs(count):
        with contextlib.suppress(SpecError):
            parse_outputs(spec)
        try:
            inputs = parse_inputs(spec)
        except SpecError:
            continue
        accepted += 1
        if accepted % 5 == 0:
            Sampler(inputs).everything(20)
            assert all(in_domain(inputs, sample) for sample in samples(spec, 12)), spec
    assert 0.1 < accepted / count < 0.9
