"""Trying the witnesses of a pair's earlier checks again."""

from collections.abc import Sequence

from pyml.parity.compare.judge import Ruling
from pyml.parity.core.model import Case, Pair, Trial
from pyml.parity.core.target import Target
from pyml.parity.engine.prepare import Prepared
from pyml.parity.inputs.calls import store
from pyml.parity.inputs.saved import Memory


class Recall:
    def __init__(self, pair: Pair, target: Target, ready: Prepared) -> None:
        self._ready = ready
        # A recording holds its own witness, and a strategy cannot say what lies inside it.
        has_domain = isinstance(pair.inputs, str) or ready.inferred or ready.real_calls
        is_kept = ready.original and has_domain
        self._memory = Memory(_identity(pair, target, ready)) if is_kept else None

    def difference(self, seed: int | None = None) -> tuple[Ruling, int] | None:
        """Returns a witness that still differs and the seed that found it: this one, if given."""
        for witness in self._memory.recall() if self._memory else ():
            cases = self._fitted(witness.case) if seed in (None, witness.seed) else []
            if cases and (found := self._ready.judge.settle(self._ready.judge.screen(cases))):
                return found, witness.seed
        return None

    def keep(self, witnesses: Sequence[Trial], seed: int) -> None:
        if self._memory:
            self._memory.keep([self._storable(trial.case) for trial in witnesses], seed)

    def _storable(self, case: Case) -> Case:
        """Only a declared spec is sure to be the same next time, and so to know a sample."""
        has_spec = case.source == "generated" and not self._ready.inferred
        draws = None if case.source == "generated" else case.draws
        return case._replace(sample=case.sample if has_spec else None, draws=draws)

    def _fitted(self, case: Case) -> list[Case]:
        """Returns the case as this check would make it; nothing if the port takes others now."""
        ready = self._ready
        if case.sample and ready.assembler:  # a `let` may call code that has changed
            return ready.assembler.cases([case.sample], [case.stream])
        handed = {_handing(known) for known in (*ready.examples, *ready.feed.first[:1])}
        return [case] if _handing(case) in handed else []


def _identity(pair: Pair, target: Target, ready: Prepared) -> object:
    """All that sets the domain. Inferred inputs follow the original, whatever the port becomes."""
    calls = store.file_of(pair) if ready.real_calls else None
    return (
        (pair.folder.resolve(), pair.original, ready.bench.port.loaded.label),
        target.source.code if ready.inferred else ready.inputs,
        calls and (calls.stat().st_mtime_ns, pair.conventions, pair.arguments),
        tuple(ready.bench.names),
    )


def _handing(case: Case) -> tuple[object, ...]:
    return tuple((form.layout, form.role == "index", form.keyword) for form in case.forms)
