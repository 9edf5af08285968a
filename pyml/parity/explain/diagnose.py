"""Where and why two sides differ, tested by experiment on the failing cases."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.core import steps
from pyml.parity.core.location import Location
from pyml.parity.core.model import Explanation, Trial
from pyml.parity.explain import declarations, observed, repair
from pyml.parity.explain.causes import Finding, Strength
from pyml.parity.explain.locate.locator import Locator
from pyml.parity.explain.locate.places import place_of_line
from pyml.parity.explain.predicates import PREDICATES
from pyml.parity.explain.study import Study
from pyml.parity.explain.transforms import TRANSFORMS

_MOST = 3
_REPEAT = "The same evidence fits this cause too."
# Later ones are spared where an earlier one has found a cure, and lose a tie in strength.
EXPERIMENTS = (
    repair.small_edit,
    *(row.findings for row in TRANSFORMS),
    observed.on_a_knife_edge,
    declarations.within_a_solvers_tolerance,
    *PREDICATES,
    declarations.only_a_convention,
    declarations.within_a_range,
    observed.conduct,
    observed.outputs_in_another_order,
    observed.left_to_a_library,
)


class Diagnosis(NamedTuple):
    explanations: list[Explanation]
    location: Location | None = None
    elsewhere: Sequence[Trial] = ()  # failing cases that look alike but go wrong in another place


def diagnose(study: Study, explains: bool = True) -> Diagnosis:
    """The traces aim the search for an edit, and an edit that cures the port settles the place."""
    locator = None
    with _experiment():
        if any(not each.file.startswith("<") for each in study.sandbox.definitions):
            locator = Locator(study)
            study.aims = locator.aims
    found = Diagnosis(explain(study) if explains else [])
    with _experiment():
        if locator:
            found = found._replace(location=locator.location())
            found = found._replace(elsewhere=locator.elsewhere() if explains else ())
    with _experiment():
        return found._replace(location=_with_edit(study, found.location))
    return found


def _with_edit(study: Study, traced: Location | None) -> Location | None:
    """The line of an edit that no trace holds: a module's constant, or any if tracing failed."""
    for file, line in study.edited[:1]:
        places = (aim.place for aim in study.aims if aim.place.file == file)
        if not file.startswith("<") and not any(p.line <= line <= p.last_line for p in places):
            port = place_of_line(file, line)
            return Location(traced.original if traced else None, port, "edit")
    return traced


def explain(study: Study) -> list[Explanation]:
    """The likely causes, most likely first; none where there is no evidence."""
    for experiment in EXPERIMENTS:
        with _experiment():
            study.findings += list(experiment(study))
    ranked = _ranked(study.findings)
    explanations = []
    for found in ranked:
        # Beside an edit that is known to work, another remedy could only lead astray.
        is_beaten = found is not ranked[0] and ranked[0].strength in (
            Strength.EDIT,
            Strength.REPAIR,
        )
        remedy = "" if is_beaten or found.evidence == _REPEAT else found.remedy or found.cause.value
        explanations.append(Explanation(found.cause.label, found.evidence, remedy, found.diff))
    return explanations


@contextlib.contextmanager
def _experiment() -> Iterator[None]:
    """One that breaks or runs out of time is no evidence, and the difference stands without it."""
    with np.errstate(all="ignore"), steps.attempt("explaining the difference", share=0.6):
        try:
            yield
        except Exception:  # an experiment runs the port on values that nobody foresaw
            logging.getLogger(__name__).debug("An experiment broke", exc_info=True)


def _ranked(findings: list[Finding]) -> list[Finding]:
    """The strongest finding for each cause. A hint is dropped once something is proven."""
    best: dict[object, Finding] = {}
    floor = (
        Strength.CONDITION
        if any(
            f.strength >= Strength.RELATION and f.strength is not Strength.EDIT for f in findings
        )
        else 0
    )
    for found in sorted(findings, key=lambda found: -found.strength):
        if found.strength >= floor and found.cause not in best:
            is_repeat = any(found.evidence == other.evidence for other in best.values())
            best[found.cause] = found._replace(evidence=_REPEAT) if is_repeat else found
    return list(best.values())[:_MOST]
