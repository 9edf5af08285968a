"""Edits that one line describes: what a port may say, and what the original may have meant."""

from pyml.parity.explain.repair.sites import Tier, rewrite

TRAP, SLIP, TYPO = Tier.TRAP, Tier.SLIP, Tier.TYPO

_ROUND = "round__rint__around"
_AWAY = "round_half_away({A})", "int(round_half_away({A}))"
rewrite(TRAP, "rounding-ties", f"{_ROUND}(A)", *_AWAY)
rewrite(TRAP, "rounding-ties", f"{_ROUND}(A, B)", "round_half_away({A} * 10.0**{B}) / 10.0**{B}")
rewrite(TRAP, "rounding-ties", "floor__int__trunc(A + 0.5)", *_AWAY)
rewrite(TRAP, "rounding-ties", "ceil(A - 0.5)", *_AWAY)
rewrite(TRAP, "rounding-ties", "(A + B) // C", "round_half_away({A} / {C})")
rewrite(TRAP, "rounding-ties", "astype(A + 0.5, B)", "round_half_away({A}).astype({B})")

rewrite(TRAP, "sign-of-remainder", "A % B", "np.fmod({A}, {B})")
rewrite(TRAP, "sign-of-remainder", "mod__remainder(A, B)", "np.fmod({A}, {B})", "{A} % {B}")
rewrite(TRAP, "sign-of-remainder", "fmod(A, B)", "{A} % {B}")

_QUOTIENTS = "np.trunc({A} / {B})", "round_half_away({A} / {B})", "{A} / {B}"
rewrite(TRAP, "integer-truncation", "A // B", *_QUOTIENTS, "int({A} / {B})")
rewrite(TRAP, "integer-truncation", "A // B", "int(round_half_away({A} / {B}))", "-(-{A} // {B})")
rewrite(TRAP, "integer-truncation", "floor_divide(A, B)", *_QUOTIENTS)
rewrite(TRAP, "integer-truncation", "A >> 1", "round_half_away({A} / 2)")
rewrite(TRAP, "integer-truncation", "int(A)", _AWAY[1], "int(np.floor({A}))", "{A}")
rewrite(TRAP, "integer-truncation", "floor(A)", "np.trunc({A})", _AWAY[0])
rewrite(SLIP, "integer-truncation", "floor__trunc__fix(A)", "np.ceil({A})")
rewrite(SLIP, "integer-truncation", f"{_ROUND}__ceil(A)", "np.floor({A})", "np.trunc({A})")
rewrite(TRAP, "integer-truncation", "trunc__fix(A)", "np.floor({A})", _AWAY[0])
rewrite(
    TRAP,
    "integer-truncation",
    "astype(A, B)",
    "round_half_away({A}).astype({B})",
    "np.floor({A}).astype({B})",
)
rewrite(
    TRAP,
    "integer-truncation",
    "uint8__int8__uint16__int16__int32__int64(A)",
    "np.{F}(round_half_away({A}))",
)
rewrite(
    TRAP,
    "integer-truncation",
    "zeros_like__empty_like__ones_like__array__asarray(A)",
    "np.{F}({A}, dtype=float)",
)
rewrite(TRAP, "integer-truncation", "full__full_like(A, B)", "np.{F}({A}, {B}, dtype=float)")
rewrite(TRAP, "integer-truncation", "copy(A)", "np.array({A}, dtype=float)")

rewrite(TRAP, "integer-saturation", "astype(A, B)", "saturate({A}, {B})")
rewrite(
    SLIP,
    "integer-truncation",
    "astype(A, B)",
    "saturate(round_half_away({A}), {B})",
)
rewrite(TRAP, "integer-saturation", "uint8__int8__uint16__int16__int32(A)", "saturate({A}, np.{F})")

rewrite(
    TRAP,
    "nan-handling",
    "max__min__argmax__argmin__sum__mean__median__std__var__cumsum__percentile__quantile(A, *R)",
    "np.nan{F}({A}{R})",
)
rewrite(TRAP, "nan-handling", "argmax__argmin(A)", "0 if np.isnan({A}).all() else np.nan{F}({A})")
rewrite(TRAP, "nan-handling", "maximum__max(A, B)", "np.fmax({A}, {B})")
rewrite(TRAP, "nan-handling", "minimum__min(A, B)", "np.fmin({A}, {B})")
rewrite(TRAP, "nan-handling", "clip(A, B, C)", "np.fmin(np.fmax({A}, {B}), {C})")
rewrite(TRAP, "nan-handling", "clip(A, B, C)", "np.fmax(np.fmin({A}, {C}), {B})")
rewrite(TRAP, "nan-handling", "nan_to_num(A, *R)", "{A}")
for _name in ("sum", "mean", "median", "std", "var", "max", "min", "cumsum"):
    rewrite(TRAP, "nan-handling", f"nan{_name}(A, *R)", f"np.{_name}({{A}}{{R}})")

rewrite(TRAP, "domain", "sqrt__log__log2__log10__arccos__arcsin__arctanh(A)", "np.emath.{F}({A})")
rewrite(TRAP, "domain", "A ** B", "np.emath.power({A}, {B})")
rewrite(TRAP, "domain", "power__pow(A, B)", "np.emath.power({A}, {B})")
rewrite(TRAP, "domain", "cbrt(A)", "np.emath.power({A}, 1 / 3)")
_REAL_ROOT = "Octave's nthroot gives the real root of a negative number."
rewrite(TRAP, "domain", "A ** (1 / B)", "np.sign({A}) * abs({A}) ** (1 / {B})", remedy=_REAL_ROOT)

_DESCENDING = "np.argsort(-{A}, kind='stable')"
rewrite(TRAP, "tie-order", "argsort(-A, *R)[::-1]", "np.argsort({A}, kind='stable')")
rewrite(TRAP, "tie-order", "argsort(A, *R)[::-1]", _DESCENDING)
rewrite(TRAP, "tie-order", "flip(argsort(A, *R))", _DESCENDING)
rewrite(TRAP, "tie-order", "argpartition(A, *R)", "np.argsort({A}, kind='stable')")

rewrite(TRAP, "conjugate", "A.T", "{A}.conj().T")
rewrite(TRAP, "conjugate", "conj__conjugate(A)", "{A}")
rewrite(TRAP, "conjugate", "dot__inner__outer(A, B)", "np.{F}(np.conj({A}), {B})")
rewrite(TRAP, "conjugate", "dot__inner__outer__vdot(A, B)", "np.{F}({A}, np.conj({B}))")
rewrite(TRAP, "conjugate", "vdot(A, B)", "np.dot({A}, {B})", "np.vdot({B}, {A})")
rewrite(TRAP, "conjugate", "A @ B", "np.conj({A}) @ {B}", "{A} @ np.conj({B})")

rewrite(TRAP, "matrix-vs-elementwise", "A ** B", "np.linalg.matrix_power({A}, {B})")
rewrite(TRAP, "matrix-vs-elementwise", "matrix_power(A, B)", "{A} ** {B}")
rewrite(TRAP, "matrix-vs-elementwise", "A * B", "{A} @ {B}")
rewrite(TRAP, "matrix-vs-elementwise", "A @ B", "{A} * {B}")
rewrite(TRAP, "matrix-vs-elementwise", "dot(A, B)", "{A} * {B}")
rewrite(TRAP, "matrix-vs-elementwise", "expm(A)", "np.exp({A})")
rewrite(SLIP, "matrix-vs-elementwise", "A / B", "{A} @ np.linalg.inv({B})")
rewrite(SLIP, "broadcast", "A * B", "np.outer({A}, {B})")

rewrite(TRAP, "transpose", "A.T", "{A}")
rewrite(TRAP, "transpose", "A @ B", "{A}.T @ {B}", "{A} @ {B}.T", "{B} @ {A}")
rewrite(TRAP, "transpose", "A @ B", "np.outer({A}, {B})")
rewrite(TRAP, "transpose", "dot__outer__kron(A, B)", "np.{F}({B}, {A})")
rewrite(TRAP, "transpose", "dot(A, B)", "np.dot({A}.T, {B})", "np.dot({A}, {B}.T)")
rewrite(TRAP, "transpose", "solve(A, B)", "np.linalg.solve({A}.T, {B})")

rewrite(TRAP, "element-order", "flatnonzero__argmax__argmin(A)", "np.{F}(np.ravel({A}, order='F'))")
rewrite(TRAP, "element-order", "nonzero__where(A)", "np.nonzero({A}.T)[::-1]")
rewrite(TRAP, "element-order", "argwhere(A)", "np.argwhere({A}.T)[:, ::-1]")
rewrite(TRAP, "element-order", "flatten(A)", "{A}.flatten(order='F')")
rewrite(TRAP, "element-order", "A.flat", "{A}.T.flat")
rewrite(SLIP, "element-order", "A[B]", "{A}.T[{B}.T]")
rewrite(
    TRAP,
    "element-order",
    "unravel_index(argmax__argmin(A), B)",
    "np.unravel_index(np.argmax({A}.T), {B}, order='F')",
    "np.unravel_index(np.argmin({A}.T), {B}, order='F')",
)

rewrite(TRAP, "broadcast", "reshape(A, -1, 1)", "np.ravel({A})")
rewrite(TRAP, "broadcast", "A[:, None]", "{A}")
rewrite(TRAP, "broadcast", "A[None, :]", "{A}[:, None]")
rewrite(SLIP, "broadcast", "A[B, C]", "{A}[np.ix_({B}, {C})]")
for _sign in "+-*/":
    rewrite(
        SLIP,
        "broadcast",
        f"A {_sign} B",
        f"{{A}} {_sign} {{B}}[:, None]",
        f"{{A}}[:, None] {_sign} {{B}}",
        f"{{A}} {_sign} {{B}}.ravel()",
        f"{{A}}.ravel() {_sign} {{B}}",
    )

_GIVEN = "A given 0 is false too: test for None, as the original tests nargin."
rewrite(TRAP, "boundary", "not A", "{A} is None", remedy=_GIVEN)
rewrite(TRAP, "boundary", "A or B", "{B} if {A} is None else {A}", remedy=_GIVEN)

rewrite(TRAP, "shape", "squeeze(A)", "{A}")
_LENGTH = "Octave's length(A) is max(A.shape), and numel(A) is A.size."
rewrite(SLIP, "axis", "len(A)", "{A}.shape[1]", "max({A}.shape)", "{A}.size", remedy=_LENGTH)
rewrite(SLIP, "axis", "A.shape[0]", "{A}.shape[1]")
rewrite(SLIP, "axis", "A.shape[1]", "{A}.shape[0]")

rewrite(TYPO, "normalisation", "mean(A, *R)", "np.sum({A}{R})")
rewrite(TYPO, "normalisation", "sum(A, *R)", "np.mean({A}{R})")

_STABLE = "Keep the original's formula: an equivalent one may cancel and lose digits."
rewrite(TRAP, "precision", "log(1 + A)", "np.log1p({A})", remedy=_STABLE)
rewrite(TRAP, "precision", "exp(A) - 1", "np.expm1({A})", remedy=_STABLE)
rewrite(TRAP, "precision", "1 - exp(A)", "-np.expm1({A})", remedy=_STABLE)
rewrite(TRAP, "precision", "A.float32", "np.float64")
rewrite(TRAP, "precision", "A.complex64", "np.complex128")
rewrite(TRAP, "precision", "'float32'", "'float64'")
rewrite(TRAP, "precision", f"{_ROUND}(A, B)", "{A}")

_WIDEN = "NumPy's integers overflow without warning: compute in floats, as Octave does."
for _sign in ("+", "-", "*", "**"):
    rewrite(
        TYPO,
        "integer-saturation",
        f"A {_sign} B",
        f"(1.0 * {{A}}) {_sign} {{B}}",
        remedy=_WIDEN,
    )

_EXTRA = "The original does not do this."
rewrite(TYPO, "other", "clip__maximum__minimum__abs__sort__unique(A, *R)", "{A}", remedy=_EXTRA)
rewrite(TYPO, "other", "-A", "{A}")
rewrite(TYPO, "other", "A + B", "{A} - {B}")
rewrite(TYPO, "other", "A - B", "{A} + {B}", "{B} - {A}")
rewrite(TYPO, "other", "A / B * C", "{A} / ({B} * {C})")
rewrite(TYPO, "other", "A & B", "{A} | {B}")
rewrite(TYPO, "other", "A | B", "{A} & {B}")
rewrite(TYPO, "other", "A ^ B", "{A} ** {B}")
rewrite(TYPO, "other", "log10__log2(A)", "np.log({A})")
rewrite(TYPO, "other", "log(A)", "np.log10({A})", "np.log2({A})")
rewrite(TYPO, "other", "arctan2(A, B)", "np.arctan2({B}, {A})")
rewrite(TYPO, "other", "arctan(A / B)", "np.arctan2({A}, {B})")
rewrite(TYPO, "other", "sin__cos__tan(A)", "np.{F}(np.radians({A}))")
