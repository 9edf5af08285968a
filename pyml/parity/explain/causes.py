"""The causes of a difference, each with its usual remedy, and what counts as evidence for one.

The witness is the smallest case that shows the difference.
"""

import enum
import math
from collections.abc import Sequence
from typing import NamedTuple

NEARLY_ALL = 0.85  # as a share of the cases
_SIGNIFICANCE = 1e-3


class Cause(enum.Enum):
    """A kind of porting mistake. Its value is the remedy; the guide covers single functions."""

    INDEX_BASE = "Octave counts from 1, Python from 0: x(k) is x[k-1], and x(a:b) is x[a-1:b]."
    RANGE_END = "Octave's a:b includes b; Python's ranges and slices stop before their end."
    ELEMENT_ORDER = "Octave reads and fills arrays by column: use order='F', or work on A.T."
    AXIS = "Octave works along the first dimension that is not 1: give NumPy the axis."
    TRANSPOSE = "Check which way round each matrix is; .T does nothing to a 1-D array."
    CONJUGATE = "Octave's A' is A.conj().T; only A.' is A.T."
    BROADCAST = "A 1-D array broadcasts as a row: use v[:, None] or keepdims=True for a column."
    MATRIX_VS_ELEMENTWISE = (
        "Octave's * and ^ are @ and np.linalg.matrix_power; .* and .^ are * and **."
    )
    NORMALISATION = "Check the divisor. Octave's std, var and cov divide by n-1, which is ddof=1."
    ROUNDING_TIES = (
        "Octave rounds halves away from zero, NumPy to even. round_half_away(x) is "
        "np.trunc(x) + np.sign(x) * (abs(x - np.trunc(x)) >= 0.5)."
    )
    SIGN_OF_REMAINDER = "Octave's rem is np.fmod; its mod is %."
    INTEGER_SATURATION = (
        "Octave's integers stop at their limits; NumPy's wrap around. "
        "Compute in a wider type, then np.clip."
    )
    INTEGER_TRUNCATION = (
        "fix is np.trunc and floor is //. Octave rounds to nearest when it "
        "converts or divides integers; astype and storing into an integer array truncate."
    )
    NAN_HANDLING = "Octave's max and min skip NaN (np.nanmax, np.fmax); its sum and mean do not."
    TIE_ORDER = (
        "Among equal values Octave keeps the first, also when descending: "
        "use kind='stable' and a strict comparison."
    )
    IN_PLACE = "Octave copies on assignment and on a call; NumPy shares. Take a .copy() first."
    SHAPE = "Compare how each side comes by this size. A 1-D array matches a row or a column."
    PRECISION = "Use float64, constants in full, and no guard term that the original lacks."
    DOMAIN = "Octave's sqrt, log and ^ go complex where NumPy's give NaN: use np.emath."
    DEFAULT_DIFFERS = (
        "Functions of the same name may differ in their defaults: "
        "pass the options that Octave implies."
    )
    BOUNDARY = "Compare how each side treats this case: the original may have a branch for it."
    UPDATE_ORDER = "Compute every new value from the old ones before storing any."
    OTHER = ""

    @property
    def label(self) -> str:
        """The name that reports use, such as "index-base"."""
        return self.name.lower().replace("_", "-")

    @classmethod
    def labelled(cls, label: str) -> "Cause":
        """Returns the cause that has this label."""
        return cls[label.upper().replace("-", "_")]


class Strength(enum.IntEnum):
    """How strong the evidence for a cause is."""

    CONDITION = 1  # the difference shows only on one kind of input, or inside one call
    RELATION = 2  # one side's answers can be computed from the other's
    CERTAIN = 3  # it is seen directly
    MEND = 4  # an edit of the port removes it


class Finding(NamedTuple):
    """A cause that an experiment points to, with its evidence in words."""

    cause: Cause
    strength: Strength
    evidence: str
    remedy: str = ""  # in place of the cause's usual one
    diff: str = ""  # of the edit that cures the port
    proposal: str = ""  # outputs under which the difference was seen to go


def is_reached(strength: Strength, findings: Sequence[Finding]) -> bool:
    """Returns whether some finding is at least this strong, so that weaker tests can be spared."""
    return any(found.strength >= strength for found in findings)


def share(count: int, total: int, noun: str = "failing case") -> str:
    """Returns a count in words: "all 12 failing cases", "11 of 12 failing cases" and so on."""
    if count != total:
        return f"{count:,} of {total:,} {noun}s"
    return {1: f"the one {noun}", 2: f"both {noun}s"}.get(total, f"all {total:,} {noun}s")


def tally(results: Sequence[object], least: float = NEARLY_ALL) -> str:
    """Returns in words how many failing cases pass a test, or "" if too few do.

    The first result is the witness's, which must pass. A few others may fail, since some cases that
    look like the symptom are only rounding, which no explanation fits.
    """
    count = sum(map(bool, results))
    enough = count and results[0] and count >= math.floor(least * len(results) + 0.5)
    return share(count, len(results)) if enough else ""


def beyond_chance(failing: int, passing: int, without: int, level: float = _SIGNIFICANCE) -> bool:
    """Returns whether it is no accident that all failing cases have some trait.

    `without` of the passing cases lack it. This is Fisher's exact test.
    """
    everyone = failing + passing
    return math.comb(everyone - without, failing) / math.comb(everyone, failing) <= level
