"""From a declared pair to a live bench and a supply of cases."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pyml.parity.core.conventions import Conventions
from pyml.parity.core.errors import ParityError, tolerated
from pyml.parity.core.model import DEFAULT_CASES, Case, Pair, Settings
from pyml.parity.core.spec import Inputs, parse_inputs, parse_outputs, repeats
from pyml.parity.core.target import Target
from pyml.parity.engine import interfaces
from pyml.parity.engine.callbacks import affordable_cases
from pyml.parity.engine.prepared import Prepared, Scope, Supply, judge_for
from pyml.parity.engine.steadiness import disagreement_with_itself
from pyml.parity.engine.subjects import subject_of
from pyml.parity.engine.subjects.base import Subject
from pyml.parity.inputs import feeds
from pyml.parity.inputs.calls import store
from pyml.parity.inputs.examples import examples_of
from pyml.parity.inputs.generate.assemble import Assembler
from pyml.parity.inputs.generate.sampler import Hints, Sampler
from pyml.parity.inputs.spec_domain import SpecDomain
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.octave import process
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port import Loaded, Port
from pyml.parity.sides.port.call import Binding
from pyml.parity.sides.reference import LiveReference

_LITERAL_FILES = 4  # in a large project, literals far from the original would drown its own


def warm_up() -> None:
    """Starts an Octave, so that it is ready by the time the port has been imported."""
    process.warm_up()


@contextlib.contextmanager
def live(pair: Pair, target: Target, loaded: Loaded, settings: Settings) -> Iterator[Prepared]:
    """Yields the pair with its original open in Octave."""
    declared = parse_inputs(pair.inputs) if isinstance(pair.inputs, str) else None
    parse_outputs(pair.outputs or "")  # a mistake here should not wait for Octave
    subject = subject_of(target)
    port = Port(subject.fitted(loaded), settings.timeout)
    original = Original(pair, target, settings.timeout, recalls=settings.reuses)
    with contextlib.closing(original):
        original.open()
        captured = store.read(pair)
        has_calls = bool(captured.calls) and subject.is_one_call
        is_unsaid = pair.inputs is None and not len(pair.examples)

        def prepared(pair: Pair) -> Prepared:
            if has_calls and pair.inputs is None:
                return _on_real_calls(pair, subject, captured, original, port, settings)
            if is_unsaid and (ready := _on_borrowed_calls(pair, subject, original, port, settings)):
                return ready
            ready = _on_generated(pair, subject, declared, original, port, settings)
            return _after_real_calls(ready, captured, original) if has_calls else ready

        yield interfaces.adjusted(pair, prepared)
        original.keep_answers()


def _on_generated(
    pair: Pair,
    subject: Subject,
    inputs: Inputs | None,
    original: LiveReference,
    port: Port,
    settings: Settings,
) -> Prepared:
    """Returns the pair with the cases of its spec, its strategy or its examples, or of a guess."""
    loaded, scope = port.loaded, Scope(inferred=pair.inputs is None and not len(pair.examples))
    is_guessed = scope.inferred and subject.is_one_call
    beyond: Sequence[Case] = ()  # cases that inference found outside its own spec
    if is_guessed:
        from pyml.parity.engine.inference import infer

        guess = infer(pair, subject, original, loaded, settings)
        inputs, beyond = parse_inputs(guess.spec), guess.examples
        scope = scope.adding(guess.notes, guess.omissions)
    inputs, unported = subject.with_calls(inputs, pair, original, loaded)
    supply = _supply(pair, inputs, original, loaded, settings)
    if pair.inputs is None and not inputs:
        scope = scope.adding(["Only the given examples were run: declare inputs to search more."])

    first = supply.first
    names = subject.argument_names(inputs, original, loaded, first)
    conventions = Conventions(pair.conventions if subject.is_one_call else (), pair.folder)
    if not conventions:  # they may change how many arguments are passed
        Binding(loaded, names).check(first[0].forms if first else ())
    declared = subject.declared_outputs(pair.outputs)
    chosen = subject.choose_outputs(declared, names, original, port, first, conventions)
    scope = replace(scope, inputs=inputs.text if inputs else "", outputs=chosen.text)
    scope = scope.adding(chosen.notes, [*chosen.omissions, unported]).proposing(*chosen.proposals)

    bench = Bench(original, port, chosen.request)
    if isinstance(supply.feed, feeds.SpecFeed):
        bench.spare_time = supply.feed.draw_ahead
    if spec := supply.spec:
        unanswered = subject.unanswered(spec.inputs, original, bench.request, supply.feed.first)
        scope = scope.adding((), [unanswered])
        supply = replace(supply, examples=[*supply.examples, *map(spec.assembler.padded, beyond)])
        if repeats.ALIKE in spec.inputs.places:
            from pyml.parity.engine.coverage.long_sequences import LongSequences

            sequences = LongSequences(spec, subject.target, loaded)
            scope = scope.adding(sequences.notes, [sequences.omission])
            supply = replace(supply, long_sequences=sequences)
    if not settings.cases:
        supply = replace(supply, wanted=affordable_cases(original, bench, first))
    judge = judge_for(pair, bench, is_guessed, settings.timeout)
    contradiction = functools.partial(disagreement_with_itself, original, bench.request)
    return Prepared(subject, judge, supply, scope, settings.seed or 0, contradiction)


def _supply(
    pair: Pair, inputs: Inputs | None, original: LiveReference, loaded: Loaded, settings: Settings
) -> Supply:
    """Returns the cases for a pair that is not checked on real calls.

    A spec with few possible inputs gives all of them, and any other is drawn from.
    """
    seed, wanted = settings.seed or 0, settings.cases or DEFAULT_CASES
    if inputs:
        assembler = Assembler(inputs, original.derive, original.target)
        examples = examples_of(pair, original, assembler)
        sampler = Sampler(inputs, _hints(original.target, loaded))
        spec, every = SpecDomain(sampler, assembler), feeds.everything(sampler, assembler, wanted)
        if every is None or original.let_draws:
            drawing = feeds.SpecFeed(sampler, assembler, seed, wanted, original)
            return Supply(drawing, examples, spec=spec)
        return Supply(feeds.ListedFeed(every, True, seed, original), examples, spec=spec)
    examples = examples_of(pair, original, None)
    if pair.inputs is None:
        return Supply(feeds.ListedFeed(examples, True, seed, original))

    from pyml.parity.inputs.generate.strategies import draw_examples

    drawn, is_whole = draw_examples(pair.inputs, wanted, seed)
    cases = list(map(feeds.case_of, drawn))
    return Supply(feeds.ListedFeed(cases, is_whole, seed, original), examples)


def _after_real_calls(
    ready: Prepared, captured: store.Captured, original: LiveReference
) -> Prepared:
    """Returns it with the real calls first, each handed over as the declared inputs are."""
    from pyml.parity.engine.calls.real import before_declared

    if not (first := ready.supply.first):
        return ready
    real, around, left_out = before_declared(first[-1].forms, captured, original, ready.bench)
    supply = replace(ready.supply, examples=[*real, *ready.supply.examples], around=around)
    scope = replace(ready.scope.adding(left_out), real_calls=len(real))
    return replace(ready, supply=supply, scope=scope)


def _on_real_calls(
    pair: Pair,
    subject: Subject,
    captured: store.Captured,
    original: LiveReference,
    port: Port,
    settings: Settings,
) -> Prepared:
    """Returns a check that is ready to run on the captured calls and on variations of them."""
    from pyml.parity.engine.calls.real import on_real_calls

    hints = _hints(original.target, port.loaded)
    real = on_real_calls(pair, captured, original, port, settings, hints)
    examples = [*real.cases, *examples_of(pair, original, None)]
    is_borrowed = captured.calls[0].is_borrowed
    count = 0 if is_borrowed else len(captured.calls)
    scope = Scope(outputs=real.chosen.text, inferred=is_borrowed, real_calls=count)
    scope = scope.proposing(*real.proposals, *real.chosen.proposals)
    return Prepared(
        subject,
        judge_for(pair, real.bench, is_borrowed, settings.timeout),
        Supply(real.feed, examples, real.wanted, around=real.domains.around, widened=real.widened),
        scope.adding([*real.notes, *real.chosen.notes], real.chosen.omissions),
        settings.seed or 0,
        functools.partial(disagreement_with_itself, original, real.bench.request),
    )


def _on_borrowed_calls(
    pair: Pair, subject: Subject, original: LiveReference, port: Port, settings: Settings
) -> Prepared | None:
    """Returns a check on arguments that other functions were called with; None if none will do."""
    if not (subject.is_one_call and (file := store.file_of(pair)) and file.parent.is_dir()):
        return None
    from pyml.parity.engine.calls.borrowed import fitting_calls

    with tolerated(ParityError):  # inference meets any fault that is not of these calls
        calls, lenders = fitting_calls(pair, original, port)
        if calls:
            ready = _on_real_calls(pair, subject, store.Captured(calls), original, port, settings)
            note = (
                f"No driver called it, so its arguments are borrowed from {', '.join(lenders)}. "
                "If they mean something else here, declare inputs."
            )
            return replace(ready, scope=ready.scope.adding([note]))
    return None


def _hints(target: Target, loaded: Loaded) -> Hints:
    """Returns the numbers and texts in both sides' code, since inputs near those find the most."""
    sources = [target.source, *list(target.files.values())[1:_LITERAL_FILES]]
    found: list[Any] = [item for s in sources for item in (*s.numbers, *s.strings, *s.examples)]
    found += loaded.constants
    numbers = {abs(float(n)) for n in found if not isinstance(n, str) and abs(n) < 1e300}
    return Hints(tuple(sorted(numbers)), tuple(sorted({s for s in found if isinstance(s, str)})))
