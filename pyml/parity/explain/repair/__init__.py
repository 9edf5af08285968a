"""The edit that mends a port, if one is found. It is the best evidence of a cause and a line."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.signature import signature_of
from pyml.parity.core.model import Trial
from pyml.parity.core.values import Array, flatten
from pyml.parity.explain.causes import Cause, Finding, Strength, share
from pyml.parity.explain.locate.locator import Locator
from pyml.parity.explain.locate.trace import SourceStatement
from pyml.parity.explain.patch import Patch

# Importing these registers their edits.
from pyml.parity.explain.repair import (  # noqa: F401
    blocks,
    constants,
    guided,
    indices,
    options,
    rewrites,
    statements,
    tokens,
)
from pyml.parity.explain.repair.search import Repair, RepairSearch
from pyml.parity.explain.repair.sites import Replacement
from pyml.parity.explain.repair.wording import change_between
from pyml.parity.explain.study import Study


class Mend(NamedTuple):
    patch: Patch
    finding: Finding
    follows: SourceStatement | None  # the original's statement that it was read off


def find_mend(study: Study, locator: Locator | None) -> tuple[Mend | None, Sequence[Patch]]:
    """Returns an edit with which the whole difference goes where it arises, and nothing new comes.

    It also returns the edits that fell short of that. They are never shown, but point at a line.
    """
    search = RepairSearch(study, locator)
    repair = search.repair() if study.can_edit else None
    return repair and _mend(study, locator, repair), search.helped


def _mend(study: Study, locator: Locator | None, repair: Repair) -> Mend:
    (patch, edit), (failing, others) = repair
    change = change_between(patch.old, patch.tree())
    evidence = f"With {change}, the difference goes in {share(failing, failing)}"
    evidence += f", and nothing new appears in {others:,} more." if others > 1 else "."
    cause = _cause(study, edit)
    remedy = edit.row.citation if edit.row else edit.remedy
    remedy = remedy or (cause.value if cause is edit.cause else "")
    follows = edit.follows or (locator.calling(edit.row.head) if locator and edit.row else None)
    return Mend(patch, Finding(cause, Strength.MEND, evidence, remedy, patch.diff()), follows)


def _cause(study: Study, edit: Replacement) -> Cause:
    """Returns the cause that an edit stands for, unless the difference itself says otherwise."""
    if study.difference.kind == "mutated":
        return Cause.IN_PLACE
    cause = edit.cause
    if cause is Cause.BROADCAST and study.difference.kind == "shape":
        return Cause.SHAPE
    if cause in (Cause.OTHER, Cause.IN_PLACE) and signature_of(study.difference).is_small:
        return Cause.PRECISION
    if edit.row:
        cause = Cause.labelled(edit.row.causes[0]) if edit.row.causes else Cause.DEFAULT_DIFFERS
    if cause is Cause.NAN_HANDLING and not _involves_nan(study.witness):
        return Cause.DEFAULT_DIFFERS  # np.fmax also mends np.max(x, 0), where 0 is an axis
    return cause


def _involves_nan(trial: Trial) -> bool:
    """Whether the case or either answer holds NaN or Inf, or the port raised."""
    values = (trial.case.values, trial.original.values, trial.port.values)
    numbers: list[Array | float] = [
        *flatten(values).arrays,
        *(v for v in trial.port.values if isinstance(v, float)),
    ]
    return bool(trial.port.error) or not all(np.isfinite(each).all() for each in numbers)
