"""Values cross to Octave and back with their class, shape and bits."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy import sparse

from pyml.parity import check
from pyml.parity.core.model import Case, Pair
from pyml.parity.core.spec import parse_outputs
from pyml.parity.core.target import resolve
from pyml.parity.core.values import (
    DTYPES,
    Dictionary,
    StructArray,
    cell,
    count_elements,
    flatten,
    forms,
    is_sparse,
    wire,
)
from pyml.parity.core.values.literals import octave_literal, python_literal
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.side import Request

shapes = hnp.array_shapes(min_dims=2, max_dims=4, min_side=0, max_side=3).filter(
    lambda shape: len(shape) == 2 or shape[-1] != 1
)
dtypes = st.sampled_from([*DTYPES.values(), np.dtype("complex128"), np.dtype("complex64")])
names = st.lists(
    st.from_regex(r"[a-z]\w{0,69}", fullmatch=True, alphabet="abz_01"), unique=True, max_size=3
)


@st.composite
def dense(draw):
    dtype, shape = draw(dtypes), draw(shapes)
    if dtype == np.dtype(bool) or draw(st.booleans()):
        return draw(hnp.arrays(dtype, shape))
    size = int(np.prod(shape)) * dtype.itemsize  # any bits at all, NaN payloads among them
    return np.frombuffer(draw(st.binary(min_size=size, max_size=size)), dtype).reshape(shape)


@st.composite
def sparse_matrices(draw):
    dtype = draw(st.sampled_from([float, bool, complex]))
    shape = draw(hnp.array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=4))
    entries = {float: [0, 0, 1.5, -np.inf], bool: [False, True], complex: [0, 1 + 2j, -1j]}[dtype]
    matrix = draw(hnp.arrays(dtype, shape, elements=st.sampled_from(entries)))
    # Octave has no sparse complex matrix without an imaginary part.
    return sparse.csc_array(matrix.real if dtype is complex and not matrix.any() else matrix)


@st.composite
def containers(draw, items):
    shape = draw(shapes.filter(lambda shape: np.prod(shape) <= 4))
    count = int(np.prod(shape))
    if draw(st.booleans()):
        return cell([draw(items) for _ in range(count)], shape)
    fields = tuple(draw(names))
    structs = [{field: draw(items) for field in fields} for _ in range(count)]
    return structs[0] if shape == (1, 1) else StructArray(fields, cell(structs, shape))


chars = hnp.arrays(np.uint8, shapes).map(forms.char_array)
values = st.recursive(dense() | chars | st.text() | sparse_matrices(), containers, max_leaves=8)


def described(value, bits=True):
    """Everything about a value, in a form that == can compare."""
    if isinstance(value, dict):
        return [(name, described(item, bits)) for name, item in value.items()]
    if isinstance(value, StructArray):
        return value.fields, described(value.items, bits)
    if is_sparse(value):
        return "sparse", described(value.toarray(), bits)
    if isinstance(value, np.ndarray) and value.dtype == object:
        return value.shape, [described(item, bits) for item in value.flat]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes() if bits else repr(value.tolist())
    return value


@contextlib.contextmanager
def original(code):
    pair = Pair("", code, "")
    with contextlib.closing(Original(pair, resolve(pair), 30)) as octave:
        request = Request((), *parse_outputs("y"))
        yield lambda batch: [
            o.values[0] for o in octave.run([Case((v,), ()) for v in batch], request)
        ]


@pytest.fixture(scope="module")
def identity():
    with original("@(x) x") as run:
        yield run


@settings(max_examples=150)
@given(st.lists(values, min_size=1, max_size=4))
def test_round_trip_through_octave(identity, batch):
    assert list(map(described, identity(batch))) == list(map(described, batch))


@given(values, values)
def test_cases_that_share_a_value_each_get_it(identity, shared, other):
    batch = [shared, {"a": shared, "b": other}, other, {"a": shared, "b": shared}, shared]
    assert list(map(described, identity(batch))) == list(map(described, batch))


def test_no_call_changes_a_map_that_other_cases_share(write, tmp_path, monkeypatch):
    write("added.m", "function n = added(s)\n  s.seen('k') += 1;\n  n = s.seen('k');\nend")
    monkeypatch.chdir(tmp_path)
    shared = {"seen": Dictionary(cell(["char", "any", "k"]), cell([np.zeros((1, 1))]))}
    with original("added.m") as run:
        assert [n.item() for n in run([shared] * 3)] == [1, 1, 1]


@given(values)
def test_round_trip_through_bytes(value):
    for sent in (value, cell([value, "between", value])):
        assert described(wire.decode(b"".join(wire.encode(sent)))) == described(sent)


@given(st.lists(values, min_size=1, max_size=4))
def test_an_octave_literal_gives_its_value_back(batch):
    with original("@(text) eval(text)") as evaluate:
        back = evaluate([octave_literal(value) for value in batch])
    assert [described(v, bits=False) for v in back] == [described(v, bits=False) for v in batch]


@given(dense())
def test_a_python_literal_gives_its_value_back(array):
    back = eval(python_literal(array), {"np": np})
    assert described(back, bits=False) == described(array, bits=False)


@pytest.mark.parametrize(
    ("argument", "code", "expected"),
    [
        (3, "class(x)", "double"),
        (np.arange(3), "[class(x) mat2str(size(x))]", "double[3 1]"),
        (2**53 + 1, "class(x - 1)", "int64"),
        (np.uint8([1, 2]), "class(x)", "uint8"),
        (np.array([1 + 0j]), "iscomplex(x)", True),
        (np.array([True, False]), "class(x)", "logical"),
        (-0.0, "1 / x", -np.inf),
        ("aé中\0😀", "double(numel(x))", 11),
        (np.arange(24.0).reshape(2, 3, 4), "x(2, 1, 3)", 14),
        (sparse.csr_matrix([[1 + 2j]]), "full(imag(x))", 2),
        (sparse.csr_array([[3, 0]]), "issparse(x) && x(1) == 3", True),
        ({"a": [1, 2], "b": ["x", 2]}, "[class(x.a) class(x.b)]", "doublecell"),
    ],
)
def test_what_octave_receives(octave, argument, code, expected):
    assert octave.feval(f"@(x) {code}", argument) == expected


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        ("intmax('int64') - 1", np.int64(2**63 - 2), float(2**63)),
        ("sparse(true(2))", np.ones((2, 2), bool), np.array([[0, 0], [1, 1]])),
        ("dec2bin([1 2])", ["01", "10"], ["01", "11"]),
        ("char([97 233])", "a\udce9", "aé"),
        ("['a' char(0)]", "a\0", "a"),
        ("1:3", [1, 2, 3], [1, 2]),
        ("eye(2)", np.eye(2), np.ones(2)),
        ("eye(2)(:, [2 1])", np.eye(2)[::-1], np.eye(2)),
        ("zeros(0, 3)", np.zeros((0, 3)), np.zeros((3, 0))),
        ("[]", [], None),
        ("struct()", {}, {"a": 1}),
        ("{'__no_value__'}", ["__no_value__"], [None]),
        ("struct('a', {1; 2})", [{"a": 1}, {"a": 2}], [{"a": 1}]),
        ("{1, 'a'; 2, 'b'}", [[1, "a"], [2, "b"]], [[1, 2], ["a", "b"]]),
        ("[1; 2]", np.array([1.0, 2]), np.array([[1.0, 2]])),
        ("[1 NaN Inf]", [1, np.nan, np.inf], [1, np.nan, -np.inf]),
        (
            "speye(2000)",
            sparse.csc_array(sparse.eye(2000)),
            sparse.csc_array(sparse.eye(2000)) + sparse.csc_array(sparse.eye(2000, k=1)),
        ),
    ],
)
def test_what_an_answer_matches(code, right, wrong):
    assert check(f"@() {code}", lambda: right, "", "y").verdict == "agree"
    assert check(f"@() {code}", lambda: wrong, "", "y").verdict == "differ"


def test_a_difference_in_a_container_is_named_by_its_path():
    def port(x):
        return {"bus": ["slack", np.array([[1, 2], [3, 4], [x + 1e-3, 6]])]}

    result = check("@(x) struct('bus', {{'slack', [1 2; 3 4; x 6]}})", port, "x", "r", seed=1)
    assert result.counterexample.difference.where == "r.bus{2}(3,1)"


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("@(s) s.field", "y is a function handle"),
        ("struct('f', @(s) s.field)", "y.f is a function handle"),
        ("inputParser()", "nothing for the property y."),
    ],
)
def test_what_cannot_be_compared_is_named_and_never_agrees(code, named):
    result = check(f"@() {code}", lambda: {"f": abs} if "'f'" in code else abs, "", "y")
    assert result.verdict == "inconclusive"
    assert named in result.reason


def test_nesting_past_the_limit_is_refused(write):
    deep = []
    for _ in range(100):
        deep = ["x", deep]
    assert "limit" in check("@(x) x", lambda x: x, examples=[(deep,)]).reason
    file = write("nest.m", "function c = nest()\n c = 1; for k = 1:100, c = {c}; end\nend")
    answer = 1
    for _ in range(100):
        answer = [answer]
    assert "nested past the limit" in check(file, lambda: answer, "").reason


@pytest.mark.parametrize(
    "argument", [None, len, {"1b": 1}, {1: 1}, np.ma.array([1], mask=[True]), np.float16(1), 2**70]
)
def test_an_argument_with_no_octave_value_is_refused(argument):
    assert check("@(x) 1", lambda x: 1, examples=[(argument,)]).verdict == "error"


def test_flatten_reaches_every_array_and_rebuilds_around_new_ones():
    def value(scale):
        rows = StructArray(("a",), cell([{"a": np.array([[2.0 * scale]])}, {"a": "no"}]))
        return np.full((1, 2), scale), {"rows": rows, "S": sparse.csc_array(scale * np.eye(3))}

    arrays, rebuild = flatten(value(1.0))
    assert [array.size for array in arrays] == [2, 1, 3]
    rebuilt = rebuild(5 * array for array in arrays)
    assert list(map(described, rebuilt)) == list(map(described, value(5.0)))
    assert count_elements(rebuilt) == 8
