"""Keeping a pair's witnesses, and trying those of its earlier checks again."""

from pyml.parity.core.model import Case
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.phase import Check, Phase, Skip
from pyml.parity.engine.prepared import Prepared
from pyml.parity.inputs.calls import store
from pyml.parity.inputs.saved import Memory

_NO_MEMORY = Skip("this check keeps no witness")


def _recall(check: Check, findings: Findings) -> Findings | Skip:
    """Tries the witnesses that earlier runs kept: all of them, or those of the seed that was given.

    So a `Rerun` line fails for as long as its witness does.
    """
    if not ((memory := _memory(check)) and findings.groups):
        return _NO_MEMORY
    kept = (w for w in memory.recall() if check.settings.recall or w.seed == findings.seed)
    cases = [case for witness in kept for case in _fitted(witness.case, check.ready)]
    if not cases:
        return Skip("there is no earlier witness")
    judge, count = check.ready.judge, len(findings.groups.open)
    for case in cases:
        findings = findings.with_difference(judge.settle(judge.screen([case])))
    is_new = findings.groups and len(findings.groups.open) > count
    return (
        findings.with_notes("The witness of an earlier run still differs.") if is_new else findings
    )


def _keep(check: Check, findings: Findings) -> Findings | Skip:
    if not (memory := _memory(check)):
        return _NO_MEMORY
    cases = [found.ruling.trial.case for found in findings.differences if found.study]
    # Widening makes its cases anew each time, and has its own rule for what counts on them.
    cases = [case for case in cases if case.source != "widened"]
    memory.keep([_storable(case, check.ready) for case in cases], findings.seed)
    return findings


def _memory(check: Check) -> Memory | None:
    """Returns the memory for this pair and domain; None where a witness could not be trusted.

    A recording holds its own witness, and a strategy cannot say what lies inside it. Inferred
    inputs are known by the original's code, so that a witness outlives an edit of the port.
    """
    pair, ready = check.pair, check.ready
    has_domain = isinstance(pair.inputs, str) or ready.scope.inferred or ready.scope.real_calls
    if not (ready.reference.live and has_domain and check.settings.explain):
        return None
    calls = store.file_of(pair) if ready.scope.real_calls else None
    return Memory(
        (
            (pair.folder.resolve(), pair.original, ready.bench.port.loaded.label),
            check.target.source.code if ready.scope.inferred else ready.scope.inputs,
            calls and (calls.stat().st_mtime_ns, pair.conventions, pair.arguments),
            tuple(ready.bench.names),
        )
    )


def _storable(case: Case, ready: Prepared) -> Case:
    """Returns it without its sample, unless a declared spec is sure to know that next time."""
    has_spec = case.source == "generated" and not ready.scope.inferred
    draws = None if case.source == "generated" else case.draws
    return case._replace(sample=case.sample if has_spec else None, draws=draws)


def _fitted(case: Case, ready: Prepared) -> list[Case]:
    """Returns the case as this check would make it; nothing if the port is called otherwise now."""
    if case.sample and (spec := ready.supply.spec):  # a `let` may call code that has changed
        fits = len(case.sample.arrays) == len(spec.inputs.variables)
        return spec.cases([case.sample], [case.stream]) if fits else []
    handed = {_handing(known) for known in (*ready.supply.examples, *ready.supply.feed.first[:1])}
    return [case] if _handing(case) in handed else []


def _handing(case: Case) -> tuple[object, ...]:
    """Returns how a case's arguments are handed to the port: their layouts, index roles and
    keywords.
    """
    return tuple((form.layout, form.role == "index", form.keyword) for form in case.forms)


RECALL = Phase("trying earlier witnesses", _recall)
KEEP = Phase("keeping the witnesses", _keep)
