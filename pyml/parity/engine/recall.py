"""Keeping a pair's witnesses, and trying those of its earlier checks again."""

from dataclasses import replace

from pyml.parity.core.model import Case, Evidence
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.ledger import Searched
from pyml.parity.engine.phase import Check, Phase, Skip
from pyml.parity.engine.prepared import Prepared
from pyml.parity.inputs.calls import store
from pyml.parity.inputs.saved import Memory

_NO_MEMORY = Skip("this check keeps no witness")


def _any_witness(check: Check, findings: Findings) -> Findings | Skip:
    """Tries every witness that earlier runs kept, before any search, unless a seed was given."""
    if not check.settings.recall:
        return Skip("a seed repeats its own search first")
    recalled = _recalled(check, findings, seed=None)
    if isinstance(recalled, Skip):
        return recalled
    return replace(recalled, searched=Searched(Evidence(compared=1)))


def _witness_of_the_seed(check: Check, findings: Findings) -> Findings | Skip:
    """Tries this seed's earlier witnesses, so that a `Rerun` line fails for as long as its witness
    does.
    """
    if check.settings.recall:
        return Skip("every witness has been tried")
    return _recalled(check, findings, findings.seed)


def _recalled(check: Check, findings: Findings, seed: int | None) -> Findings | Skip:
    """Adds the first kept witness that still differs, of those that this seed or any has shown."""
    judge = check.ready.judge
    if not (memory := _memory(check)):
        return _NO_MEMORY
    for witness in memory.recall():
        cases = _fitted(witness.case, check.ready) if seed in (None, witness.seed) else []
        if cases and (ruling := judge.settle(judge.screen(cases))):
            findings = replace(findings, seed=witness.seed).with_difference(ruling)
            return findings.with_notes("The witness of an earlier run still differs.")
    return Skip("no earlier witness differs")


def _keep(check: Check, findings: Findings) -> Findings | Skip:
    if not (memory := _memory(check)):
        return _NO_MEMORY
    cases = [found.ruling.trial.case for found in findings.differences]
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


ANY_WITNESS = Phase("trying earlier witnesses", _any_witness)
WITNESS_OF_THE_SEED = Phase("trying this seed's earlier witnesses", _witness_of_the_seed)
KEEP = Phase("keeping the witnesses", _keep)
