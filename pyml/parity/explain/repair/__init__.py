"""Explanations from editing a copy of the port: the edit that cures it names the cause."""

import ast
import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from pyml.parity.compare.rough import distance
from pyml.parity.core.model import Trial
from pyml.parity.core.values import Array, flatten
from pyml.parity.explain.causes import Cause, Finding, Strength

# Importing these registers their edits.
from pyml.parity.explain.repair import constants, indices, options, rewrites, statements, tokens  # noqa: F401
from pyml.parity.explain.repair.search import RepairSearch, Variant
from pyml.parity.explain.repair.sites import Tier
from pyml.parity.explain.repair.wording import change_between
from pyml.parity.explain.study import Study


def small_edit(study: Study) -> Iterator[Finding]:
    """Yields a finding for each small edit of the port that removes the difference."""
    readings = []
    for variant, cured, kept, broken in RepairSearch(study).repairs() if study.can_compare else ():
        routine, text, edit = variant.routine, variant.text, variant.edit
        study.edited.append((routine.file, _constant_line(variant) or routine.changed_line(text)))
        study.cure = study.cure or partial(routine.install, text)
        change = change_between(routine.parsed(routine.spliced(())), routine.parsed(text))
        evidence = f"With {change}, the difference goes in {cured}"
        if broken:
            evidence += f", but inputs smaller than the witness then differ ({broken} seen)."
        else:
            evidence += f", and {kept} that agreed still do." if kept > 1 else "."
        (outcome,) = study.sandbox.run([(partial(routine.install, text), study.witness)])
        if distance(study.outputs, study.witness, outcome, strict=True).gap == math.inf:
            evidence += " The answer must then be cast to the original's class."
        is_known = edit.causes != "other" or variant.tier is not Tier.TOKEN
        strength = Strength.REPAIR if is_known and edit.text != "False" else Strength.EDIT
        cause, *others = edit.causes.split()
        if (
            study.difference.kind == "shape"
            and "keepdims=False" in edit.text
            and cause == "broadcast"
        ):
            cause, others = "shape", [cause]
        if cause == "nan-handling" and not _involves_nan(study.witness):
            cause = "default-differs"  # np.fmax also mends np.max(x, 0), where 0 is an axis
        yield Finding(Cause.labelled(cause), strength, evidence, edit.remedy, routine.diff(text))
        readings += [Finding(Cause.labelled(other), Strength.REPAIR, evidence) for other in others]
    yield from readings


def _constant_line(variant: Variant) -> int:
    """Returns the line at which the module sets the constant that this edit replaces; else 0."""
    routine, (start, end, new) = variant.routine, variant.splices[0]
    name = routine.text[start:end].decode()
    # An offset for a column's number, say, is as likely the wrong name as the wrong number.
    if not isinstance(routine.scope.get(name), float):
        return 0
    if new.strip("()").isidentifier() or name in new:
        return 0
    settings = (node for node in ast.parse(routine.text).body if isinstance(node, ast.Assign))
    return next((node.lineno for node in settings if ast.unparse(node.targets[0]) == name), 0)


def _involves_nan(trial: Trial) -> bool:
    """Whether the case or either answer holds NaN or Inf, or the port raised."""
    values = (trial.case.values, trial.original.values, trial.port.values)
    numbers: list[Array | float] = [
        *flatten(values).arrays,
        *(v for v in trial.port.values if isinstance(v, float)),
    ]
    return bool(trial.port.error) or not all(np.isfinite(each).all() for each in numbers)
