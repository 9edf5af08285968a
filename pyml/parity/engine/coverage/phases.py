"""After a search that found no difference: measure what it reached, and reach for the rest."""

from dataclasses import replace

from pyml.parity.core.coverage import Coverage
from pyml.parity.core.model import DEFAULT_CASES
from pyml.parity.engine.coverage.meter import CoverageMeter
from pyml.parity.engine.coverage.steering import Steering
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.phase import Check, Phase, Skip

# How many of the search's cases are traced: at first, if a branch is rare, and if one is missed.
_TRACED_AT_FIRST, _TRACED_IF_RARE, _TRACED_IF_MISSED = 48, 250, DEFAULT_CASES
_EFFORT = 15  # of steering, in cheap cases for each case of the search
_MOST_STEERED = 4  # differences, each of which ends a round of steering
_NOT_MEASURED = Skip("the branches were not measured")


def _measure(check: Check, findings: Findings) -> Findings | Skip:
    """Adds the record of the branches, which the phases after this one add their cases to."""
    if not (findings.searched.evidence.compared and check.settings.explore):
        return Skip("no case was compared, or no branch is wanted")
    if findings.differs and check.ready.effort.is_slow:
        return Skip("the original is slow, and there is a difference to report")
    meter = CoverageMeter(check.ready.judge, findings.searched.clear_cut)
    for branch_map in meter.maps:
        # A plot is dear to make again, and code with no test has no other way to go.
        if check.ready.reference.plots and branch_map.is_complete and not branch_map.has_tests:
            continue
        meter.extend(branch_map, _TRACED_AT_FIRST)
        if not branch_map.has_no_rare_branch:
            meter.extend(branch_map, _TRACED_IF_RARE)
    return replace(findings, branches=meter)


def _long_sequences(check: Check, findings: Findings) -> Findings | Skip:
    """Fills each window that the code counts up to, which no search by small steps would do."""
    ready, meter = check.ready, findings.branches
    if not (sequences := ready.supply.long_sequences):
        return Skip("the cases are not sequences of calls")
    if meter is None or findings.searched.evidence.whole_domain:
        return _NOT_MEASURED
    return findings.with_difference(sequences.compare(meter, ready.seed))


def _steer(check: Check, findings: Findings) -> Findings | Skip:
    """Searches for inputs that reach the missed branches, and compares the sides on them."""
    ready, searched, meter = check.ready, findings.searched, findings.branches
    if meter is None:
        return _NOT_MEASURED
    if ready.supply.steered:  # a replay has the cases that steering found when it was recorded
        return findings.with_difference(meter.compare(list(ready.supply.steered), "steered"))
    if not ready.reference.live or searched.evidence.whole_domain:
        return Skip("there is no other input to run")
    cases = min(searched.evidence.compared, DEFAULT_CASES)
    # Where the cases were few because the original is slow, so is each step.
    is_slow = searched.out_of_time or searched.wanted == ready.supply.wanted
    effort = cases * max(_EFFORT * cases / DEFAULT_CASES, 1) if is_slow else _EFFORT * cases
    for _ in range(_MOST_STEERED if check.settings.every else 1):
        if not (found := Steering(meter, ready.supply.domain, ready.seed, effort).run()):
            break
        findings = findings.with_difference(found)
    return findings


def _measure_the_rest(check: Check, findings: Findings) -> Findings | Skip:
    """Traces the search's other cases, so that no branch which they took is called unreached."""
    if (meter := findings.branches) is None:
        return _NOT_MEASURED
    for branch_map in meter.maps:
        if not branch_map.is_complete:
            meter.extend(branch_map, _TRACED_IF_MISSED)
    return findings


def _has_unreached(findings: Findings) -> bool:
    """Whether a branch is unreached, or nothing has been measured.

    A pass then needs these phases.
    """
    return not (
        findings.branches and all(branch_map.is_complete for branch_map in findings.branches.maps)
    )


def coverage_of(check: Check, findings: Findings) -> Coverage:
    """Returns what the cases have reached. In a replay, the original's is the recorded one."""
    if findings.branches is None:
        return Coverage()
    coverage = findings.branches.coverage()
    return replace(coverage, original=check.ready.recorded_reach or coverage.original)


MEASURE = Phase("measuring the branches", _measure, share=0.3, is_needed=_has_unreached)
LONG_SEQUENCES = Phase("trying long sequences of calls", _long_sequences, share=0.5, seconds=90)
# Counts end it long before its limit, unless the code is slow in a way that no count sees.
STEER = Phase("steering into the branches", _steer, 0.5, seconds=90, is_needed=_has_unreached)
MEASURE_THE_REST = Phase("measuring the branches of more cases", _measure_the_rest, share=0.3)


def shortfall(coverage: Coverage, percent: float | None) -> str:
    """Returns why `--cover` is not met; empty if it is.

    Branches that only raise count here, since a port can be wrong in what it refuses.
    """
    for name, reach in coverage.sides.items() if percent else ():
        if reach is None or reach.unread:
            what = f"{reach.unread[0]}, of the {name}," if reach else f"the {name}"
            return (
                f"the branches of {what} could not be measured, and --cover asks for {percent:g}%"
            )
        if percent and reach.percent < percent:
            counts = f"{reach.reached:,} of the {name}'s {reach.total:,} branches"
            raising = ", counting those that only raise" * bool(reach.raising.total)
            return f"only {counts} were reached{raising}, and --cover asks for {percent:g}%"
    return ""
