"""Finds where and why two sides differ, by experiments on the failing cases.

The locator traces both sides to find where their values first differ. An experiment tests the cases
for one kind of cause, and yields what it finds.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.core import steps
from pyml.parity.core.errors import tolerated
from pyml.parity.core.location import Location
from pyml.parity.core.model import Explanation, Trial
from pyml.parity.explain import declarations, observed, repair
from pyml.parity.explain.causes import Finding, Strength, is_reached
from pyml.parity.explain.locate.locator import Locator
from pyml.parity.explain.locate.places import place_of_line
from pyml.parity.explain.predicates import PREDICATES
from pyml.parity.explain.study import Study
from pyml.parity.explain.transforms import TRANSFORMS

_MOST_CAUSES = 3
_REPEAT = "The same evidence fits this cause too."
# Each is given the findings of those before it, and may do nothing if those are strong enough.
# Of two findings that are equally strong, the earlier comes first.
EXPERIMENTS: tuple[Callable[[Study, Sequence[Finding]], Iterator[Finding]], ...] = (
    lambda study, _: repair.small_edit(study),
    *(row.findings for row in TRANSFORMS),
    observed.needs_exact_inputs,
    declarations.within_a_solvers_tolerance,
    *PREDICATES,
    declarations.only_a_convention,
    declarations.within_a_range,
    observed.conduct,
    observed.known_exception,
    observed.wrong_shape,
    observed.outputs_in_another_order,
    observed.left_to_a_library,
)


class Diagnosis(NamedTuple):
    """The likely causes of one difference, and the lines at which it arises."""

    explanations: list[Explanation]
    location: Location | None = None
    elsewhere: Sequence[Trial] = ()  # failing cases that look alike but go wrong in another place


def diagnose(study: Study, explains: bool = True) -> Diagnosis:
    """Returns where the difference arises and, if `explains`, its likely causes.

    The order matters. Tracing comes first, to say at which statements edits are tried. The location
    is settled last, since an edit that removes the difference is the best evidence of it.
    """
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
    """Returns the line of the best edit if no traced statement holds it, and else `traced`.

    That is so for a constant of the port's module, or for any edit if tracing failed.
    """
    for file, line in study.edited[:1]:
        places = (aim.place for aim in study.aims if aim.place.file == file)
        if not file.startswith("<") and not any(p.line <= line <= p.last_line for p in places):
            port = place_of_line(file, line)
            return Location(traced.original if traced else None, port, "edit")
    return traced


def explain(study: Study) -> list[Explanation]:
    """Runs every experiment, and returns the likely causes, with the most likely first."""
    findings: list[Finding] = []
    for experiment in EXPERIMENTS:
        with _experiment():
            findings += list(experiment(study, findings))
    ranked = _ranked(findings)
    explanations = []
    for found in ranked:
        # Beside an edit that is known to work, another remedy could only lead astray.
        has_edit = ranked[0].strength in (Strength.EDIT, Strength.REPAIR)
        is_beaten = has_edit and found is not ranked[0]
        remedy = "" if is_beaten or found.evidence == _REPEAT else found.remedy or found.cause.value
        explanations.append(
            Explanation(
                found.cause.label,
                found.evidence,
                remedy,
                found.diff,
                "" if is_beaten else found.proposal,
            )
        )
    return explanations


@contextlib.contextmanager
def _experiment() -> Iterator[None]:
    """Guards a step that may raise or run out of time, and then is simply no evidence."""
    with (
        np.errstate(all="ignore"),
        steps.attempt("explaining the difference", share=0.6),
        tolerated(Exception),  # an experiment runs the port on values that nobody foresaw
    ):
        yield


def _ranked(findings: list[Finding]) -> list[Finding]:
    """Returns the best finding for each of the likeliest causes, without hints if one is proven."""
    best: dict[object, Finding] = {}
    floor = Strength.CONDITION if is_reached(Strength.RELATION, findings) else Strength.HINT
    for found in sorted(findings, key=lambda found: -found.strength):
        if found.strength >= floor and found.cause not in best:
            is_repeat = any(found.evidence == other.evidence for other in best.values())
            best[found.cause] = found._replace(evidence=_REPEAT) if is_repeat else found
    return list(best.values())[:_MOST_CAUSES]
