"""From a declared pair to a live bench and a feed of cases."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pyml.parity.compare.custom import OwnComparison
from pyml.parity.compare.judge import Judge, Observer
from pyml.parity.core.conventions import Conventions
from pyml.parity.core.coverage import Reach
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import DEFAULT_CASES, Case, Pair, Settings, Trial
from pyml.parity.core.spec import Inputs, parse_inputs, parse_outputs, repeats
from pyml.parity.core.target import Target
from pyml.parity.core.values import SEQUENCE
from pyml.parity.engine import outputs, sequences
from pyml.parity.engine.callbacks import affordable_cases
from pyml.parity.engine.steadiness import disagreement_with_itself
from pyml.parity.inputs import feeds
from pyml.parity.inputs.calls import store
from pyml.parity.inputs.examples import examples_of
from pyml.parity.inputs.generate.assemble import Assembler
from pyml.parity.inputs.generate.sampler import Hints, Sampler
from pyml.parity.inputs.mutate import Domain
from pyml.parity.inputs.spec_domain import SpecDomain
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.folder import Usage
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port import Loaded, Port, load
from pyml.parity.sides.port.call import Call

_LITERAL_FILES = 4  # in a large project, literals far from the original would drown its own


@dataclass(frozen=True)
class Prepared:
    """All that a check needs, live or from a recording."""

    original: Original | None  # None in a replay
    bench: Bench
    judge: Judge
    feed: feeds.Feed
    examples: list[Case]
    # How the original contradicts itself on these trials, given whether the port differs on them.
    contradiction: Callable[[Sequence[Trial], bool], str]
    seed: int
    octave: str  # its version
    inputs: str
    outputs: str
    inferred: bool
    notes: Sequence[str]
    omissions: Sequence[str]  # what is not compared, though the user did not leave it out
    sampler: Sampler | None = None  # these two, where the inputs are a spec
    assembler: Assembler | None = None
    wanted: int | None = None  # cases, where a recording fixes that
    real_calls: int = 0
    recorded_usage: Callable[[], Usage] = Usage  # in a replay, the files that the original used
    steered: Sequence[Case] = ()  # in a replay, what coverage added
    reach: Reach | None = None  # and the original's coverage
    around: Callable[[Case], Domain | None] = lambda case: None  # a real call or a variation

    def domain(self, case: Case) -> Domain | None:
        """The inputs into which a case may be edited, if there are any."""
        if case.source != "generated":
            return self.around(case)
        if self.sampler and self.assembler and case.sample:
            return SpecDomain(self.sampler, self.assembler)
        return None


@contextlib.contextmanager
def live(pair: Pair, target: Target, loaded: Loaded, settings: Settings) -> Iterator[Prepared]:
    inputs = parse_inputs(pair.inputs) if isinstance(pair.inputs, str) else None
    parse_outputs(pair.outputs or "")  # a mistake here should not wait for Octave
    with contextlib.closing(Original(pair, target, settings.timeout)) as original:
        original.open()
        captured = store.read(pair)
        has_calls = bool(captured.calls) and not loaded.classdef
        if has_calls and pair.inputs is None:
            yield _on_real_calls(pair, captured, original, loaded, settings)
        else:
            ready = _on_generated(pair, inputs, original, loaded, settings)
            yield _after_real_calls(ready, captured, original) if has_calls else ready


def _on_generated(
    pair: Pair, inputs: Inputs | None, original: Original, loaded: Loaded, settings: Settings
) -> Prepared:
    target, seed, wanted = original.target, settings.seed or 0, settings.cases or DEFAULT_CASES
    notes: list[str] = []
    omissions: list[str] = []
    beyond: Sequence[Case] = ()
    inferred = pair.inputs is None and not len(pair.examples)
    if inferred and not loaded.classdef:
        from pyml.parity.engine.inference import infer

        guessed = infer(pair, original, loaded, settings)
        inputs, notes, omissions = (
            parse_inputs(guessed.spec),
            [*guessed.notes],
            [*guessed.omissions],
        )
        beyond = guessed.examples
    inputs, unported = sequences.sequenced(inputs, pair, original, loaded)
    assembler = Assembler(inputs, original.derive, target) if inputs else None
    examples = examples_of(pair, original, assembler)
    sampler = Sampler(inputs, _hints(target, loaded)) if inputs else None
    feed: feeds.Feed
    if sampler and assembler:
        feed = _spec_feed(sampler, assembler, seed, wanted, original)
    elif pair.inputs is None:
        feed, examples = feeds.ListedFeed(examples, True, seed, original), []
        notes.append("Only the given examples were run: declare inputs to search more.")
    else:
        from pyml.parity.inputs.generate.strategies import draw_examples

        drawn, whole = draw_examples(pair.inputs, wanted, seed)
        feed = feeds.ListedFeed(list(map(feeds.case_of, drawn)), whole, seed, original)

    first = [*examples, *feed.first]
    names = argument_names(inputs, original, loaded, first)
    conventions = Conventions(() if loaded.classdef else pair.conventions, pair.folder)
    if not conventions:  # they may change how many arguments are passed
        Call(loaded, names).check(first[0].forms if first else ())
    port = Port(loaded, settings.timeout)
    declared = sequences.outputs_for(pair.outputs, loaded.classdef)
    chosen = outputs.choose(declared, names, original, port, first, conventions)
    unanswered = sequences.unanswered(inputs, original, chosen.request, feed.first)
    unpassed = ""
    if sampler and assembler and repeats.ALIKE in sampler.inputs.places:
        from pyml.parity.engine.coverage.long_sequences import LongSequences

        long = LongSequences(SpecDomain(sampler, assembler), target, loaded)
        unpassed, notes = long.omission, [*notes, *long.notes]
    bench = Bench(original, port, chosen.request, target.is_script)
    if isinstance(feed, feeds.SpecFeed):
        bench.spare_time = feed.draw_ahead
    return Prepared(
        original,
        bench,
        judge_for(pair, bench, inferred, settings.timeout),
        feed,
        [*examples, *map(assembler.padded, beyond)] if assembler else examples,
        functools.partial(disagreement_with_itself, original, chosen.request),
        seed,
        original.version,
        inputs.text if inputs else "",
        chosen.text,
        inferred,
        [*notes, *chosen.notes],
        [*omissions, *chosen.omissions, *filter(None, [unported, unanswered, unpassed])],
        sampler,
        assembler,
        None if settings.cases else affordable_cases(original, bench, first),
    )


def _after_real_calls(ready: Prepared, captured: store.Captured, original: Original) -> Prepared:
    """With declared inputs, real calls run first, handed over as those declare."""
    from pyml.parity.engine.calls.real import before_declared

    if not (first := [*ready.examples, *ready.feed.first]):
        return ready
    real, around, left_out = before_declared(first[-1].forms, captured, original, ready.bench)
    examples, notes = [*real, *ready.examples], [*ready.notes, *left_out]
    return replace(ready, examples=examples, notes=notes, real_calls=len(real), around=around)


def _on_real_calls(
    pair: Pair, captured: store.Captured, original: Original, loaded: Loaded, settings: Settings
) -> Prepared:
    from pyml.parity.engine.calls.real import on_real_calls

    port, hints = Port(loaded, settings.timeout), _hints(original.target, loaded)
    real = on_real_calls(pair, captured, original, port, settings, hints)
    return Prepared(
        original,
        real.bench,
        judge_for(pair, real.bench, False, settings.timeout),
        real.feed,
        [*real.cases, *examples_of(pair, original, None)],
        functools.partial(disagreement_with_itself, original, real.bench.request),
        settings.seed or 0,
        original.version,
        inputs="",
        outputs=real.chosen.text,
        inferred=False,
        notes=[*real.notes, *real.chosen.notes],
        omissions=real.chosen.omissions,
        wanted=real.wanted,
        real_calls=len(captured.calls),
        around=real.domains.around,
    )


def judge_for(
    pair: Pair, bench: Bench, inferred: bool, timeout: float, observe: Observer | None = None
) -> Judge:
    own = OwnComparison(load(pair.compare, pair.folder, timeout), timeout) if pair.compare else None
    # Guessed and varied inputs may lie where no caller goes, so a check on them may be left out.
    inferred = inferred and not bench.port.loaded.classdef  # whose checks guard its state
    sources = () if pair.errors == "ignore" else ("real",) if inferred else ("real", "generated")
    return Judge(bench, own, observe, sources)


def _spec_feed(
    sampler: Sampler, assembler: Assembler, seed: int, wanted: int, original: Original
) -> feeds.Feed:
    cases = feeds.everything(sampler, assembler, wanted)
    if cases is None or original.let_draws:
        return feeds.SpecFeed(sampler, assembler, seed, wanted, original)
    return feeds.ListedFeed(cases, True, seed, original)


def _hints(target: Target, loaded: Loaded) -> Hints:
    sources = [target.source, *list(target.files.values())[1:_LITERAL_FILES]]
    found: list[Any] = [item for s in sources for item in (*s.numbers, *s.strings, *s.examples)]
    found += loaded.constants
    numbers = {abs(float(n)) for n in found if not isinstance(n, str) and abs(n) < 1e300}
    return Hints(tuple(sorted(numbers)), tuple(sorted({s for s in found if isinstance(s, str)})))


def argument_names(
    inputs: Inputs | None, original: Original, loaded: Loaded, cases: Sequence[Case]
) -> Sequence[str]:
    target = original.target
    counts = {len(case.values) for case in cases} | ({len(inputs.arguments)} if inputs else set())
    if len(counts) != 1:
        raise ParityError(
            f"every case must have the same number of arguments, not {sorted(counts)}"
        )
    (count,) = counts
    if inputs:
        names = list(inputs.arguments)
    elif target.is_script:
        names = [name for name in loaded.parameters if name != "rng"][:count]
    else:
        names = [name for name in target.source.parameters if name not in ("~", "varargin")][:count]
    names += [f"arg{place + 1}" for place in range(len(names), count)]
    keywords = [form.keyword for form in cases[0].forms if form.keyword] if cases else []
    if 0 <= original.takes < count - len(keywords) + 2 * len({*keywords} - {SEQUENCE}):
        raise ParityError(
            f"the original takes {original.takes} argument{'s' * (original.takes != 1)}, "
            f"but the inputs are {count}: {', '.join(names)}"
        )
    return names
