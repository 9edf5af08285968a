"""Finds where and why two sides differ, by experiments on the failing cases.

The locator traces both sides to find where their values first differ. An experiment tests the cases
for one kind of cause, and yields what it finds.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.rough import distance
from pyml.parity.core import steps
from pyml.parity.core.errors import tolerated
from pyml.parity.core.location import Location, Place
from pyml.parity.core.model import Explanation, Trial
from pyml.parity.explain import declarations, observed, repair
from pyml.parity.explain.causes import Cause, Finding, Strength
from pyml.parity.explain.locate.locator import Locator
from pyml.parity.explain.locate.places import place_of_line
from pyml.parity.explain.patch import Patch
from pyml.parity.explain.predicates import PREDICATES
from pyml.parity.explain.study import Study
from pyml.parity.explain.transforms import TRANSFORMS

_MOST_CAUSES = 2
# Each is given the findings of those before it, and may do nothing if those are strong enough.
# Of two findings that are equally strong, the earlier comes first.
EXPERIMENTS: tuple[Callable[[Study, Sequence[Finding]], Iterator[Finding]], ...] = (
    *(row.findings for row in TRANSFORMS),
    observed.needs_exact_inputs,
    declarations.within_a_solvers_tolerance,
    *PREDICATES,
    declarations.only_a_convention,
    declarations.within_a_range,
    observed.conduct,
    observed.wrong_shape,
    observed.outputs_in_another_order,
)


class Diagnosis(NamedTuple):
    """The likely causes of one difference, and the lines at which it arises."""

    explanations: list[Explanation]
    location: Location | None = None
    elsewhere: Sequence[Trial] = ()  # failing cases that look alike but go wrong in another place
    patch: Patch | None = None  # the mend

    def cures(self, study: Study, trial: Trial) -> bool:
        """Returns whether the mend also leaves no difference in this other case."""
        if self.patch is None or trial.original.error:
            return False
        (outcome,) = study.sandbox.run([(self.patch.install, trial)])
        return (
            outcome.changed is None and distance(study.bench.outputs, trial, outcome).is_negligible
        )


def diagnose(study: Study, explains: bool = True) -> Diagnosis:
    """Returns where the difference arises and, if `explains`, why.

    Tracing comes first, to say at which statements edits are tried. A mend then settles the
    location, and otherwise the traces do.
    """
    locator = mend = location = None
    elsewhere: Sequence[Trial] = ()
    helped: Sequence[Patch] = ()
    with _experiment():
        if any(not each.file.startswith("<") for each in study.sandbox.definitions):
            locator = Locator(study)
    with _experiment():
        mend, helped = repair.find_mend(study, locator) if explains else (None, ())
    with _experiment():
        if locator and mend:
            location = locator.mended_at(mend.patch, mend.follows)
        elif locator:
            location = locator.location(helped)
            elsewhere = locator.elsewhere() if explains else ()
        elif mend and mend.finding.diff:
            port = place_of_line(mend.patch.routine.file, mend.patch.lines[0])
            location = Location(None, port, "edit")
    with _experiment():
        if location is None and study.witness.port.error and (heading := _refusing(study)):
            location = Location(None, heading, "conduct", raised=heading)
    location = location and _as_written(study, location)
    known = [mend.finding] if mend else [*_inside_a_library(location)]
    explanations = explain(study, known) if explains else []
    return Diagnosis(explanations, location, elsewhere, mend and mend.patch)


def _as_written(study: Study, location: Location) -> Location:
    """Returns the location in the user's words, since what was traced may be a rewritten copy."""
    instruments = study.bench.reference.instruments
    if not (instruments and location.original):
        return location
    original, library = instruments.as_written(location.original), location.library
    is_added = library and library[0] in location.original.text and library[0] not in original.text
    return replace(location, original=original, library=None if is_added else library)


def _refusing(study: Study) -> Place | None:
    """Returns the port's heading if it raised before any line ran, as it cannot take the call."""
    first = next(iter(study.sandbox.definitions), None)
    if first is None or first.file.startswith("<") or study.sandbox.cost(study.witness) != 1:
        return None
    return place_of_line(first.file, first.node.lineno, first.function.__name__)


def _inside_a_library(location: Location | None) -> Iterator[Finding]:
    """Yields a finding if two library functions were seen to differ on the same arguments."""
    if location and location.library:
        evidence = "{} and {} give other answers for the same arguments.".format(*location.library)
        remedy = "Compare what the two are documented to do."
        yield Finding(Cause.DEFAULT_DIFFERS, Strength.CONDITION, evidence, remedy)


def explain(study: Study, known: Sequence[Finding] = ()) -> list[Explanation]:
    """Runs every experiment, and returns the causes that have evidence, the strongest first."""
    findings = list(known)
    for experiment in EXPERIMENTS:
        with _experiment():
            findings += list(experiment(study, findings))
    best: dict[Cause, Finding] = {}
    for found in sorted(findings, key=lambda found: -found.strength):
        if all(found.evidence != other.evidence for other in best.values()):
            best.setdefault(found.cause, found)
    ranked = list(best.values())[:_MOST_CAUSES]
    if ranked and ranked[0].strength is Strength.MEND:
        return _beside_a_mend(_with_a_sure_remedy(ranked[0], findings), *ranked[1:])
    return [
        Explanation(f.cause.label, f.evidence, f.remedy or f.cause.value, proposal=f.proposal)
        for f in ranked
    ]


def _with_a_sure_remedy(mend: Finding, findings: Sequence[Finding]) -> Finding:
    """Returns the mend, with the remedy of a certain finding that says the same, if there is one.

    A port may be meant to count from 0, and then a line in parity.toml serves as well as the edit.
    """
    certain = (f for f in findings if f.strength is Strength.CERTAIN and f.remedy)
    same = next((found for found in certain if mend.cause in (found.cause, Cause.OTHER)), None)
    return mend._replace(remedy=same.remedy, proposal=same.proposal) if same else mend


def _beside_a_mend(mend: Finding, other: Finding | None = None) -> list[Explanation]:
    """Returns the mend, and another finding without its remedy, which could only lead astray.

    A mend that stands for no particular mistake takes the cause of a relation between the answers.
    """
    is_vague = mend.cause in (Cause.OTHER, Cause.DEFAULT_DIFFERS)
    if other and is_vague and other.strength >= Strength.RELATION:
        evidence = f"{mend.evidence} {other.evidence}"
        mend, other = mend._replace(cause=other.cause, evidence=evidence), None
    first = Explanation(mend.cause.label, mend.evidence, mend.remedy, mend.diff, mend.proposal)
    return [first, *([Explanation(other.cause.label, other.evidence, "")] if other else [])]


@contextlib.contextmanager
def _experiment() -> Iterator[None]:
    """Guards a step that may raise or run out of time, and then is simply no evidence."""
    with (
        np.errstate(all="ignore"),
        steps.attempt("explaining the difference", share=0.6),
        tolerated(Exception),  # an experiment runs the port on values that nobody foresaw
    ):
        yield
