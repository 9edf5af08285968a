"""Properties of a whole array, such as being sorted or symmetric.

A spec asks for some of them by a word (`generate/domain.py`). Real calls show them, and their
variations then keep them (`calls/structure.py`).
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyml.parity.core.values import Array, ascending, mirrored
from pyml.parity.inputs.arrays import is_whole

_LARGEST_FACTORED = 500  # rows of a matrix, beyond which an optional test is too slow to make
_LARGEST_STABLE_RADIUS = 0.999
_ROUNDING_OF_EIGENVALUES = 1e-12  # as a share of the largest


class ArrayProperty(NamedTuple):
    """A test of an array, and a way to make an edited array pass it again.

    `restore(array, model)` returns an array much like `array` that should have the property.
    `model` is one that does have it, and lends what the property leaves open, such as the step of
    an evenly spaced vector. Without `restore`, an edit that loses the property is given up.
    """

    name: str
    holds: Callable[[Array], object]
    restore: Callable[[Array, Array], Array] | None = None

    def restored(self, array: Array, model: Array) -> Array:
        """Returns the array with the property restored, in the model's class, where that can be."""
        return self.restore(array, model).astype(model.dtype) if self.restore else array


def _is_close(values: Array, wanted: Array | float, scale: Array | float = 1.0) -> bool:
    """Returns whether all the values are as wanted, but for rounding in numbers of this scale."""
    slack = 1e-5 if values.dtype in (np.float32, np.complex64) else 1e-10
    return bool((abs(values - wanted) <= slack * scale).all())


def _is_sorted(array: Array) -> bool:
    """Returns whether Octave's `sort` would leave it as it is, which puts NaN last."""
    return np.array_equal(array, ascending(array), equal_nan=True)


def _neighbours_are(compare: Callable[[Array, Array], Array]) -> Callable[[Array], object]:
    """Returns a test that `compare` holds between each element of a vector and the next."""
    return lambda array: compare(array.ravel()[:-1], array.ravel()[1:]).all()


def _is_evenly_spaced(array: Array) -> bool:
    if array.size < 3:
        return True
    numbers = 1.0 * array.ravel()
    return array.dtype != bool and _is_close(np.diff(numbers, 2), 0, abs(numbers).max())


def _evenly_spaced(array: Array, model: Array) -> Array:
    """Returns a vector of this shape with the model's start and step, which callers may rely on."""
    first, second = 1.0 * model.ravel()[:2]
    return np.asarray(first + (second - first) * np.arange(array.size).reshape(array.shape))


def _spread_out(array: Array, model: Array) -> Array:
    """Returns a strictly rising vector, interpolated between the array's distinct values.

    Whole numbers are left as they are, since there may be none in between.
    """
    if is_whole(model):
        return array
    distinct = np.unique(array)
    places = np.linspace(0, len(distinct) - 1, array.size)
    return np.reshape(np.interp(places, np.arange(len(distinct)), distinct), array.shape)


def _hermitian(array: Array, _: Array) -> Array:
    """Returns the Hermitian matrix with this upper triangle."""
    upper = np.triu(array, 1)
    return np.asarray(upper + upper.T.conj() + np.diag(array.diagonal().real))


def _skew_symmetric(array: Array, _: Array) -> Array:
    """Returns the skew-symmetric matrix with this upper triangle."""
    return np.asarray(np.triu(array, 1) - np.triu(array, 1).T)


def _with_models_diagonal(array: Array, model: Array) -> Array:
    return np.where(np.eye(len(array), dtype=bool), model[0, 0], array)


def _eigenvalues(array: Array) -> Array:
    """Returns those of a Hermitian matrix, in rising order."""
    return np.linalg.eigvalsh(array.astype(np.result_type(array, float)))


def _is_definite(array: Array, condition: float) -> bool:
    """Returns whether it is Hermitian and positive definite, with a condition number below this."""
    if not array.size:
        return True
    if not _is_nearly_hermitian(array):
        return False
    least, greatest = _eigenvalues(array)[[0, -1]]
    return bool(least * condition > greatest > 0)


def _is_semidefinite(array: Array) -> bool:
    if not _is_nearly_hermitian(array):
        return False
    least, greatest = _eigenvalues(array)[[0, -1]]
    return bool(greatest > 0 and least >= -_ROUNDING_OF_EIGENVALUES * greatest)


def _is_nearly_hermitian(array: Array) -> bool:
    numbers = 1.0 * array
    if not np.isfinite(numbers).all():
        return False
    return _is_close(numbers, numbers.T.conj(), abs(numbers).max())


def _with_lifted_diagonal(array: Array, model: Array) -> Array:
    """Returns it Hermitian, with enough added to its diagonal to be conditioned like the model."""
    if not np.isfinite(array).all():
        return array
    array, spectrum = _hermitian(1.0 * array, model), _eigenvalues(model)
    least, most = _eigenvalues(array)[[0, -1]]
    lift = max(spectrum[0] / spectrum[-1], 1e-9) * max(most - least, abs(most), -least) - least
    return np.asarray(array + (np.ceil(lift) if is_whole(model) else lift) * np.eye(len(array)))


def _spectral_radius(array: Array) -> float:
    """Returns the largest magnitude of an eigenvalue; infinity where it is not worked out."""
    if len(array) > _LARGEST_FACTORED or not np.isfinite(array).all():
        return np.inf
    return float(abs(np.linalg.eigvals(1.0 * array)).max())


def _with_models_radius(array: Array, model: Array) -> Array:
    """Returns it scaled to the spectral radius of the model."""
    return array * _spectral_radius(model) / _spectral_radius(array)


def _is_orthogonal(array: Array) -> bool:
    is_small = len(array) <= _LARGEST_FACTORED
    return is_small and _is_close(1.0 * array @ array.T.conj(), np.eye(len(array)))


def _is_rigid_motion(array: Array) -> bool:
    """Returns whether it is a rotation and a shift, in homogeneous coordinates."""
    is_affine = len(array) > 2 and array[-1, -1] == 1 and not array[-1, :-1].any()
    return bool(is_affine) and _is_orthogonal(array[:-1, :-1])


def _with_models_rotation(array: Array, model: Array) -> Array:
    """Returns the rigid motion with the model's rotation and the array's shift."""
    if array.shape != model.shape:
        return array
    moved = model.copy()
    moved[:-1, -1] = array[:-1, -1]
    return moved


def positive_definite(condition: float) -> ArrayProperty:
    """Returns the property of being positive definite, with a condition number below this."""
    return ArrayProperty(
        "positive definite", lambda array: _is_definite(array, condition), _with_lifted_diagonal
    )


def of_each_page(own: ArrayProperty) -> ArrayProperty:
    """Returns the property that every page of a stack of matrices has this one."""

    def pages(array: Array) -> Array:
        return np.moveaxis(np.atleast_3d(array), 2, 0)

    def holds(array: Array) -> bool:
        return array.shape[0] == array.shape[1] and all(map(own.holds, pages(array)))

    def restore(array: Array, model: Array) -> Array:
        if array.shape[0] != array.shape[1]:
            return array
        pairs = zip(pages(array), itertools.cycle(pages(model)))
        return np.stack([own.restored(*pair) for pair in pairs], axis=2).reshape(array.shape)

    return ArrayProperty(f"{own.name} on each page", holds, own.restore and restore)


def _if_small(own: ArrayProperty) -> ArrayProperty:
    """Returns the property, denied without a test to a matrix that is too large to factor."""
    return own._replace(holds=lambda array: len(array) <= _LARGEST_FACTORED and own.holds(array))


def _totalling_one(name: str, power: int, axis: int | None) -> ArrayProperty:
    """Returns the property that the sum (power 1) or length (power 2) along an axis is 1."""

    def total(array: Array) -> Array:
        numbers = 1.0 * array if power == 1 else abs(1.0 * array) ** 2
        return np.asarray(numbers.sum(axis=axis, keepdims=True) ** (1 / power))

    return ArrayProperty(name, lambda a: _is_close(total(a), 1), lambda a, _: a / total(a))


def _totalling_zero(name: str, axis: int | None) -> ArrayProperty:
    """Returns the property that the sum along an axis is 0."""
    return ArrayProperty(
        name, lambda a: _is_close((1.0 * a).sum(axis=axis), 0, abs(1.0 * a).sum(axis=axis))
    )


DISTINCT = ArrayProperty("distinct", lambda a: len(set(a.ravel().tolist())) == a.size)
SORTED = ArrayProperty("sorted", _is_sorted, lambda a, _: ascending(a))
SYMMETRIC = ArrayProperty(
    "symmetric", lambda a: np.array_equal(a, a.T, equal_nan=True), lambda a, _: mirrored(a)
)
EVENLY_SPACED = ArrayProperty("evenly spaced", _is_evenly_spaced, _evenly_spaced)

# An array's properties are restored in the order in which they stand here.
ORDERS = (
    SORTED,
    ArrayProperty(
        "sorted downwards", _neighbours_are(np.greater_equal), lambda a, _: np.flip(ascending(a))
    ),
    ArrayProperty("strictly rising", _neighbours_are(np.less), _spread_out),
    ArrayProperty(
        "strictly falling",
        _neighbours_are(np.greater),
        lambda a, model: np.flip(_spread_out(a, model)),
    ),
)
OF_SQUARE_MATRICES = (
    SYMMETRIC,
    ArrayProperty(
        "Hermitian", lambda a: a.dtype.kind == "c" and (a == a.T.conj()).all(), _hermitian
    ),
    ArrayProperty(
        "skew-symmetric", lambda a: a.dtype.kind in "fc" and (a == -a.T).all(), _skew_symmetric
    ),
    ArrayProperty("zero diagonal", lambda a: not a.diagonal().any(), _with_models_diagonal),
    ArrayProperty("unit diagonal", lambda a: (a.diagonal() == 1).all(), _with_models_diagonal),
    ArrayProperty("upper triangular", lambda a: not np.tril(a, -1).any(), lambda a, _: np.triu(a)),
    ArrayProperty("lower triangular", lambda a: not np.triu(a, 1).any(), lambda a, _: np.tril(a)),
    _if_small(positive_definite(condition=1e10)),
    _if_small(ArrayProperty("positive semidefinite", _is_semidefinite, _with_lifted_diagonal)),
    ArrayProperty(
        "stable", lambda a: 0 < _spectral_radius(a) < _LARGEST_STABLE_RADIUS, _with_models_radius
    ),
    ArrayProperty("orthogonal", _is_orthogonal),
    ArrayProperty("rigid motion", _is_rigid_motion, _with_models_rotation),
)
TOTALS = (
    _totalling_one("sums to 1", 1, None),
    _totalling_one("columns sum to 1", 1, 0),
    _totalling_one("rows sum to 1", 1, 1),
    _totalling_one("unit length", 2, None),
    _totalling_one("columns of unit length", 2, 0),
    _totalling_one("rows of unit length", 2, 1),
    _totalling_zero("sums to 0", None),
    _totalling_zero("columns sum to 0", 0),
    _totalling_zero("rows sum to 0", 1),
)
