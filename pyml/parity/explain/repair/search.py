"""Try small edits of the port, and keep those that cure the failing cases and break no others."""

import ast
import collections
import contextlib
import itertools
import linecache
import re
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from pyml.parity.compare.rough import distance
from pyml.parity.core import steps
from pyml.parity.core.model import SUBTLE, Outcome, Trial
from pyml.parity.core.values import count_elements
from pyml.parity.explain.causes import tally
from pyml.parity.explain.repair.program import Routine, Splice, routines_of
from pyml.parity.explain.repair.sites import (
    EDITORS,
    EditSite,
    OriginalCode,
    Replacement,
    Tier,
    sites_of,
)
from pyml.parity.explain.study import Study, size_of
from pyml.parity.sides.side import PortChannel

# What the search may spend, in lines run. Compiling a function costs one for each few bytes.
_BUDGET = 900_000
_BYTES_PER_STEP = 3
_SECONDS = 8.0  # of processor time, which only a port that is slow in its libraries comes near
_PEAK_BYTES = 30_000_000
_LIGHT_BYTES = 120_000  # past which no edit is tried that may square an array's size
_GROWING = re.compile(r"\b(None|outer|ix_|kron|tile|repeat|keepdims)\b| @ ")
_PASSING = 24  # cases that an edit must leave passing
_PLENTY = 8  # failing cases; an edit that cures so many may break some that are smaller
_FINALISTS = 10  # edits that are tried on all cases
_TOGETHER = 8  # the most places at which one kind of edit is made at once
_LARGE_CASE = 400  # numbers
_FIRST_FAR_SITES = 400  # at which the known traps are tried before anything else
_LINES_PER_TRY = 200  # what compiling and running an edit costs beside the port's own lines


class Variant(NamedTuple):
    """One function of the port with an edit made, at one place or at several alike."""

    routine: Routine
    splices: tuple[Splice, ...]
    edit: Replacement
    tier: Tier

    @property
    def text(self) -> bytes:
        return self.routine.spliced(self.splices)


class Repair(NamedTuple):
    variant: Variant
    cured: str  # the share of the failing cases
    kept: int  # passing cases that still pass
    broken: int  # those that do not, all smaller than the witness


class _PeakMemory(PortChannel):
    """The most bytes that a call allocated. What pyml does around the call is not counted."""

    name = "memory"

    @contextlib.contextmanager
    def batch(self, function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
        """Yields the port wrapped so that each call notes the most memory that it took."""

        def measured(*arguments: Any, **keywords: Any) -> Any:
            was_tracing = tracemalloc.is_tracing()
            tracemalloc.start()
            tracemalloc.reset_peak()
            before = tracemalloc.get_traced_memory()[0]
            try:
                return function(*arguments, **keywords)
            finally:
                self._peak = tracemalloc.get_traced_memory()[1] - before
                if not was_tracing:
                    tracemalloc.stop()

        self._peak = 0
        yield measured

    def after(self, returned: Any) -> int:
        return self._peak


class RepairSearch:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._deadline = time.thread_time() + _SECONDS
        self._room = _BUDGET
        self._peak = 0
        self._tried: set[tuple[Splice, ...]] = set()

    def repairs(self) -> list[Repair]:
        """Returns the working edits of the first tier that has any, trying suspected statements
        first.
        """
        study = self._study
        if not self._is_affordable(study.sample[0]):
            return []
        # The witness is so plain that many edits fit it. A second case removes most of them.
        others = sorted(
            range(1, len(study.sample)), key=lambda k: size_of(study.sample[k]) > _LARGE_CASE
        )
        first_cases = [0, *(k for k in others[:1] if self._is_affordable(study.sample[k]))]
        near, far = self._sites()
        rounds = [
            (near, Tier.TRAP),
            (far[:_FIRST_FAR_SITES], Tier.TRAP),
            *((near, tier) for tier in Tier),
        ]
        for sites, tier in [*rounds, *((far, tier) for tier in Tier)]:
            if found := self._repairs_among(list(self._variants(sites, tier)), first_cases):
                return found
        return []

    def _sites(self) -> tuple[list[EditSite], list[EditSite]]:
        """Returns the places to edit: those in the most suspected statements, and then
        the others.
        """
        study = self._study
        original = OriginalCode(frozenset(study.original.numbers), study.original.words)
        routines = routines_of(study)
        if not study.aims:
            typed = original._replace(statement=study.original.code[:400])
            return [site for routine in routines[:6] for site in sites_of(routine, typed)], []
        ranks: dict[tuple[str, int], int] = {}
        for rank, (place, *_) in enumerate(study.aims):
            for line in range(place.line, place.last_line + 1):
                ranks.setdefault((place.file, line), rank)
        ranked = []
        for routine in routines:
            lines = range(routine.node.lineno, (routine.node.end_lineno or 0) + 1)
            if any((routine.file, line) in ranks for line in lines):
                for site in sites_of(routine, original):
                    # An edit of a loop or a function concerns the statements in it.
                    is_block = isinstance(site.node, ast.For | ast.While | ast.FunctionDef)
                    nodes = [site.node, *(site.node.body if is_block else ())]
                    if isinstance(site.node, ast.Break | ast.Continue):  # which give no value
                        nodes.append(site.above)
                    places = ((routine.file, getattr(node, "lineno", 0)) for node in nodes)
                    rank = min((ranks[at] for at in places if at in ranks), default=-1)
                    if rank >= 0:
                        site.original = original._replace(statement=study.aims[rank].counterpart)
                        ranked.append((rank, site))
        ranked.sort(key=lambda each: each[0])
        near = [site for rank, site in ranked if study.aims[rank].is_near]
        return near, [site for rank, site in ranked if not study.aims[rank].is_near]

    def _is_affordable(self, trial: Trial) -> bool:
        """Whether the port answers in the sandbox as it did outside, and in little memory."""
        sandbox = self._study.sandbox
        if not sandbox.cost(trial):
            return False
        (outcome,) = sandbox.run([(None, trial)], _PeakMemory())
        peak: int = outcome.channels[_PeakMemory.name]
        self._peak = max(self._peak, peak) if peak < _PEAK_BYTES else self._peak
        return peak < _PEAK_BYTES

    def _repairs_among(self, variants: list[Variant], first_cases: Sequence[int]) -> list[Repair]:
        """Returns the variants that cure the `first_cases` of the sample, and then hold
        up on all.
        """
        study = self._study
        for trial, before in ((study.sample[k], study.distances[k]) for k in first_cases):
            outcomes = self._run([(variant, trial) for variant in variants])
            cured = [
                variant
                for variant, outcome in zip(variants, outcomes, strict=True)
                if distance(study.outputs, trial, outcome).cures(before)
            ]
            # The second case may be one that only looks like the symptom.
            variants = cured if cured or trial is study.sample[0] else variants
        found: dict[object, Repair] = {}
        for variant in variants[:_FINALISTS]:
            key = variant.edit.causes, variant.routine.changed_line(variant.text)
            if key not in found and (repair := self._verified(variant)):
                found[key] = repair
        clean = [repair for repair in found.values() if not repair.broken]
        return clean or list(found.values())

    def _verified(self, variant: Variant) -> Repair | None:
        """Returns the repair, if this variant cures the failing cases and breaks no passing one."""
        study, passing = self._study, self._study.passing[:_PASSING]
        crash = self._crash
        study.sandbox.lines.clear()
        results = study.cured(self._run([(variant, trial) for trial in study.sample]))
        if not (cured := tally(results)):
            return None
        if variant.tier is Tier.TOKEN and not self._is_convincing(results):
            return None
        kept = 0
        for trial, outcome in zip(passing, self._run([(variant, t) for t in passing]), strict=True):
            if study.keeps(trial, outcome):
                kept += 1
            # The right edit may still need a branch for one element, as ddof=1 does.
            elif len(study.sample) < _PLENTY or not self._is_smaller(trial):
                return None
        # Any crash goes once its line never runs.
        keeps_lines = variant.text.count(b"\n") == variant.routine.spliced(()).count(b"\n")
        if crash and keeps_lines and crash not in study.sandbox.lines:
            return None
        return Repair(_without_brackets(variant), cured, kept, len(passing) - kept)

    @cached_property
    def _crash(self) -> tuple[str, int] | None:
        """The line at which the port fails on the witness, unless it raises on purpose."""
        study = self._study
        if not study.witness.port.error:
            return None
        study.sandbox.run([(None, study.witness)])
        file, line = study.sandbox.raised_at
        is_meant = linecache.getline(file, line).lstrip().startswith(("raise", "assert"))
        return None if is_meant or not line else (file, line)

    def _is_convincing(self, cured: Sequence[bool]) -> bool:
        """Whether a blind edit leaves no clear gap in any case, and the answers are not empty.

        So many are tried that some fit most cases by chance.
        """
        study = self._study
        left = (gap for gap, is_cured in zip(study.distances, cured, strict=True) if not is_cured)
        answers = [t.original.values[o.slot] for t in study.sample for o in study.outputs]
        return count_elements(answers) > 0 and all(d.gap <= SUBTLE * d.scale for d in left)

    def _is_smaller(self, trial: Trial) -> bool:
        """Whether a case is smaller than the witness, or has 1 for a count such as a window's
        length.
        """
        study, witness = self._study, self._study.sample[0]
        counts = [
            small.array.item() == 1 < large.array.item()
            for small, large in zip(study.arguments(trial), study.arguments(witness), strict=False)
            if small.form.layout == "scalar" and small.form.role in ("integer", "count")
        ]
        return size_of(trial) < size_of(witness) or any(counts)

    def _variants(self, sites: Sequence[EditSite], tier: Tier) -> Iterator[Variant]:
        """Yields each untried edit of a tier, while the budget lasts.

        Each comes alone, and then with the like edits elsewhere, since a mistake is often made
        twice.
        """
        groups: dict[object, list[Variant]] = collections.defaultdict(list)

        def singles() -> Iterator[Variant]:
            for site, kind, variant in _proposals(sites, tier):
                groups[site.routine, kind].append(variant)
                groups[site.routine, kind, site.text()].append(variant)
                yield variant

        def together() -> Iterator[Variant]:
            for group in groups.values() if tier is not Tier.TOKEN else ():
                if 1 < len(group) <= _TOGETHER:
                    yield group[0]._replace(splices=tuple(each.splices[0] for each in group))

        cost = self._study.sandbox.cost(self._study.sample[0])
        floor = self._room // 2  # what later rounds are left
        for variant in itertools.chain(singles(), together()):
            may_grow = self._peak > _LIGHT_BYTES and _GROWING.search(variant.edit.text)
            if variant.splices not in self._tried and not may_grow:
                start, end = variant.routine.span(variant.routine.node)
                self._room -= _LINES_PER_TRY + cost + (end - start) // _BYTES_PER_STEP
                if self._room < floor:
                    return
                self._tried.add(variant.splices)
                yield variant

    def _run(self, jobs: Sequence[tuple[Variant, Trial]]) -> list[Outcome]:
        return self._study.sandbox.run([(partial(self._install, v), trial) for v, trial in jobs])

    def _install(self, variant: Variant) -> Callable[..., Any] | None:
        """Puts a variant in the port's place for one call, unless the search has run
        out of time.
        """
        if time.thread_time() > self._deadline:
            steps.skip("trying edits of the port", steps.OUT_OF_TIME)
            raise TimeoutError
        return variant.routine.install(variant.text)


def _proposals(sites: Sequence[EditSite], tier: Tier) -> Iterator[tuple[EditSite, object, Variant]]:
    """Yields each edit that a tier has for these sites, with a key that edits of one kind share."""
    for site in sites:
        for editor in EDITORS.get((tier, type(site.node)), ()):
            counts: collections.Counter[str] = collections.Counter()
            for edit in editor(site):
                counts[edit.causes] += 1
                text = f"({edit.text})" if site.is_value and not edit.is_bare else edit.text
                variant = Variant(site.routine, ((*site.span(), text),), edit, tier)
                yield site, (editor, edit.causes, counts[edit.causes]), variant


def _without_brackets(variant: Variant) -> Variant:
    """Returns the variant without the brackets put around its edits, if that means the same."""
    meaning = ast.dump(variant.routine.parsed(variant.text))
    # Writing it afresh drops inner brackets too, but would change quotes and line breaks.
    is_simple = not any(re.search('["\n]', text) for *_, text in variant.splices)
    for afresh in (is_simple, False):
        with contextlib.suppress(SyntaxError, IndexError):
            texts = (
                (a, b, ast.unparse(ast.parse(text)) if afresh else text[1:-1])
                for a, b, text in variant.splices
            )
            plain = variant._replace(splices=tuple(texts))
            if ast.dump(variant.routine.parsed(plain.text)) == meaning:
                return plain
    return variant
