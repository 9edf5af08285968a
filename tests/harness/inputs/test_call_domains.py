"""What variations of real calls keep, tested without Octave."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csc_array

from pyml.parity.core.conventions import Conventions
from pyml.parity.core.model import Case
from pyml.parity.core.values import Dictionary, Handle, cell
from pyml.parity.inputs import mutate, properties
from pyml.parity.inputs.calls import held_sizes, structure
from pyml.parity.inputs.calls.domain import origin_of
from pyml.parity.inputs.calls.parts import Context
from pyml.parity.inputs.calls.variation import Domains, VariedFeed
from pyml.parity.inputs.calls.wanted import is_wanted


def numbers(*values):
    return np.array(values, float)[:, None]


def noise(rows, columns=1):
    return np.random.default_rng(rows).uniform(1, 2, (rows, columns))


def domains_of(rows):
    calls = [Case(tuple(row), (), stream, source="real") for stream, row in enumerate(rows, 1)]
    return Domains(calls, Context(screen=list))


def variations(domains):
    varied = VariedFeed(domains, (), 1, 100, SimpleNamespace(draws=False)).first
    assert len(varied) > 30
    return varied


def cuts(domains):
    domain = domains.of(0)
    samples = filter(None, map(domain.admitted, mutate.smaller(domain, domain.start)))
    return [domain.case(sample, 0) for sample in samples]


def rings_stay_closed():
    rings = [csc_array(np.roll(np.diag(noise(n)[:, 0]), 1, axis=1)) for n in (6, 7, 9)]
    varied = variations(domains_of([ring] for ring in rings))
    return all(case.values[0].nnz == case.values[0].shape[0] for case in varied)


def each_row_is_named_once():
    domains = domains_of(
        [numbers(*train), numbers(*test), noise(3) * len(test)]
        for train, test in (([1, 2, 4, 6, 7], [3, 5]), ([2, 3, 4, 5, 8, 9], [1, 6, 7]))
    )
    rows = [case.values for case in (*variations(domains), *cuts(domains))]
    return all(sorted(np.append(a, b)) == list(range(1, a.size + b.size + 1)) for a, b, _ in rows)


def tables_keep_their_columns():
    domain = domains_of([[noise(7, 5)], [noise(9, 5)]]).of(0)
    return {cut.arrays[0].shape[1] for cut in mutate.smaller(domain, domain.start)} == {5}


HELD = {
    "sparse matrix": rings_stay_closed,
    "partition": each_row_is_named_once,
    "columns of a table": tables_keep_their_columns,
}


@pytest.mark.parametrize("row", held_sizes.HELD_SIZES, ids=lambda row: row.name)
def test_each_reason_to_hold_a_size_is_needed(row, monkeypatch):
    assert HELD[row.name]()
    others = [other for other in held_sizes.HELD_SIZES if other is not row]
    monkeypatch.setattr(held_sizes, "HELD_SIZES", others)
    assert not HELD[row.name]()


def test_a_whole_scalar_is_not_varied_like_the_fractions_that_other_calls_pass_there():
    rows = [[numbers(3)], [numbers(1)], [numbers(0.25, 0.75)], [numbers(0.5, 0.125, 0.375)]]
    domain = domains_of(rows).of(0)
    assert [limits.whole for limits in domain.limits(domain.start)] == [True]


def test_a_matrix_of_weights_keeps_its_zeros():
    edges = np.eye(4, k=1) + np.eye(4, k=-2)
    varied = variations(domains_of([edges * noise(4, 4) * k] for k in (1, 2)))
    assert all(np.array_equal(case.values[0] != 0, edges) for case in varied)


def test_a_case_finds_its_domain_by_content_and_a_variation_carries_it():
    domains = domains_of([[noise(6)], [noise(8)]])
    copy = domains.calls[1]._replace(values=(noise(8),), stream=99)
    assert domains.around(copy) is domains.of(1)
    assert domains.of(1).sample(copy) is domains.of(1).start
    assert domains.around(copy._replace(values=(noise(9),))) is None
    for case in variations(domains):
        assert origin_of(case) == origin_of(case.sample.domain.call)


def test_what_a_handle_captured_varies_only_as_it_did_with_that_code():
    seen = {"@(t) t / a": (2.5, 3.5), "@(t) t + a": (-1.5, 0, 1.5)}
    rows = [[Handle(code, {"a": numbers(a)})] for code in seen for a in seen[code]]
    handles = [case.values[0] for case in variations(domains_of(rows))]
    assert min(h.captured["a"].item() for h in handles if h.code == "@(t) t / a") > 0


def test_an_array_that_a_handle_captured_is_cut_with_the_argument_that_it_fits():
    domains = domains_of([Handle("@(x) w' * x", {"w": noise(n)}), -noise(n)] for n in (5, 6, 9))
    for handle, x in (case.values for case in (*variations(domains), *cuts(domains))):
        assert handle.captured["w"].shape == x.shape


def test_a_value_in_a_map_varies_only_as_it_did_under_that_key():
    seen = {"tolerance": (0.25, 0.5), "shift": (-3.5, 4.5)}
    maps = [
        Dictionary(cell(["char", "double", key]), cell([numbers(value)]))
        for key in seen
        for value in seen[key]
    ]
    varied = [case.values[0].items() for case in variations(domains_of([m] for m in maps))]
    tolerances = [items["tolerance"].item() for items in varied if "tolerance" in items]
    assert 0 < min(tolerances) < max(tolerances) <= 0.5


def test_a_convention_does_not_name_what_a_handle_captured(tmp_path):
    conventions = Conventions((("a", "only 0"),), tmp_path)
    held = {"a": numbers(2)}
    assert is_wanted(Case((Handle("@(t) a * t", held),), ()), ["f"], conventions)
    assert not is_wanted(Case(({"g": Handle("@sin", {}), **held},), ()), ["f"], conventions)


A = noise(4, 4) - 1.5
TURN = np.linalg.qr(A[:3, :3])[0]
WITH_PROPERTY = {
    "sorted": numbers(1, 1, 2.5, 4, 7, 9),
    "sorted downwards": numbers(9, 7, 4, 2.5, 1, 1),
    "strictly rising": numbers(1, 2.5, 4, 7, 8, 9),
    "strictly falling": numbers(9, 8, 7, 4, 2.5, 1),
    "evenly spaced": numbers(1, 1.5, 2, 2.5, 3, 3.5),
    "distinct": numbers(3, 1, 6, 2, 5, 4),
    "symmetric": A + A.T,
    "Hermitian": A + A.T + 1j * (A - A.T),
    "skew-symmetric": A - A.T,
    "zero diagonal": A - np.diag(A.diagonal()),
    "unit diagonal": A - np.diag(A.diagonal()) + np.eye(4),
    "upper triangular": np.triu(A),
    "lower triangular": np.tril(A),
    "positive definite": A @ A.T + np.eye(4),
    "positive semidefinite": A[:, :2] @ A[:, :2].T,
    "stable": A / 4,
    "orthogonal": TURN,
    "rigid motion": np.block([[TURN, A[:3, :1]], [np.zeros(3), 1]]),
    "sums to 1": A / A.sum(),
    "columns sum to 1": A / A.sum(0),
    "rows sum to 1": (A / A.sum(0)).T,
    "unit length": A / np.linalg.norm(A),
    "columns of unit length": A / np.linalg.norm(A, axis=0),
    "rows of unit length": (A / np.linalg.norm(A, axis=0)).T,
    "sums to 0": A - A.mean(),
    "columns sum to 0": A - A.mean(0),
    "rows sum to 0": (A - A.mean(0)).T,
}


@pytest.mark.parametrize(("name", "model"), WITH_PROPERTY.items(), ids=WITH_PROPERTY)
def test_each_property_is_seen_lost_and_restored(name, model):
    (row,) = (row for row in structure.properties_of(model, [model]) if row.name == name)
    edited = numbers(2, 9, 2, 5, 1, 3) if model.shape[1] == 1 else model + 3 * noise(*model.shape)
    assert not row.holds(edited)
    restored = structure.with_properties(edited, [row], model)
    assert row.holds(restored) if row.restore else restored is None


def test_every_property_has_an_example():
    rows = (*properties.ORDERS, *properties.OF_SQUARE_MATRICES, *properties.TOTALS)
    assert {row.name for row in rows} <= WITH_PROPERTY.keys()
