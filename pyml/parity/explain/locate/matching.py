"""Which of the port's values the original computed too, and which it computed otherwise.

A site is a place in the code where values are recorded, and an event is one value there. Each of
the port's sites has at most one partner among the original's, and each of its events at most one
counterpart among that partner's. A site's series is all that it gave in one call, joined.
"""

import bisect
import collections
import enum
import functools
import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pyml.parity.core.model import Trial
from pyml.parity.explain.locate.numbers import Numbers, ValueIndex, alike, joined
from pyml.parity.explain.locate.trace import (
    Event,
    SiteKind,
    SourceStatement,
    ValueSite,
    ValueTrace,
    plain,
)

_VOTERS = 4  # events of a site, in each case, whose matches choose its partner
_WEAK_VOTE = 0.02  # for a value such as 0 or 1, which many sites have
_NAMED = (SiteKind.STORE, SiteKind.PARAMETER, SiteKind.RESULT)


class Likeness(float, enum.Enum):
    """Levels of `similarity`, the share of their words that two statements have in common."""

    UNRELATED = 0.25  # `k = n + m` and `k = find(x)` have 0.2
    FAINT = 0.3
    FAIR = 0.4
    ALIKE = 0.5  # `s = sum(x .* w)` and `total = np.sum(x * w)` have 0.6
    CLOSE = 0.6
    SAME = 0.7


class Grade(enum.Enum):
    MATCHED = enum.auto()
    UNKNOWN = enum.auto()  # the original has nothing to hold it against
    DOUBTFUL = enum.auto()  # it differs from what may be its counterpart
    DIFFERS = enum.auto()


class TracedTrial:
    """One case, traced on both sides. Values are alike within `ulps` of their largest."""

    def __init__(self, trial: Trial, original: ValueTrace, port: ValueTrace, ulps: float) -> None:
        self.trial, self.original, self.port, self.ulps = trial, original, port, ulps
        self.series = functools.cache(self._series)

    def alike(self, original: Event, port: Event) -> bool:
        return bool(original.value and port.value and alike(original.value, port.value, self.ulps))

    @cached_property
    def in_original(self) -> ValueIndex[Event]:
        return ValueIndex(((e.value, e) for e in self.original.events if e.value), True, self.ulps)

    @cached_property
    def in_port(self) -> ValueIndex[Event]:
        return ValueIndex(((e.value, e) for e in self.port.events if e.value), False, self.ulps)

    def is_complete(self, event: Event) -> bool:
        """Whether this event fills in the last elements of an array that is set piece by piece."""
        is_last = event.site.is_partial and event is self.port.of[event.site][-1]
        return is_last and not (event.passes and self.port.events[-1].site.kind is SiteKind.FAULT)

    def is_ported(self, event: Event) -> bool:
        """Whether the port computed this value of the original's too, alone or as part
        of a series.
        """
        series = self.series(event.site)
        return bool(event.value and any(self.in_port.find(event.value))) or bool(
            series and any(self._all_series[1].find(series))
        )

    def equal_sites(self, site: ValueSite) -> set[ValueSite]:
        """Returns the original's sites whose series equals that of this site of the port's."""
        series = self.series(site)
        return set(self._all_series[0].find(series)) if series else set()

    @cached_property
    def _all_series(self) -> list[ValueIndex[ValueSite]]:
        """An index of each side's series, the original's first."""
        sides = [
            [(s, site) for site in side.of if (s := self.series(site))] for side in self._sides
        ]
        return [ValueIndex(items, not place, self.ulps) for place, items in enumerate(sides)]

    @property
    def _sides(self) -> tuple[ValueTrace, ValueTrace]:
        return self.original, self.port

    def _series(self, site: ValueSite) -> Numbers | None:
        """Returns all that a site gave, as vectorised code would hold it; None if any
        is unknown.
        """
        events = self.port.of.get(site) or self.original.of.get(site, [])
        values = [event.value for event in events if event.value]
        if not values or len(values) < len(events):
            return None
        return values[-1] if len(values) == 1 or site.is_partial else joined(values)


class Matching:
    """Pairs the sides' sites on several cases at once, since small values match by chance."""

    def __init__(self, failing: Sequence[TracedTrial], passing: Sequence[TracedTrial]) -> None:
        self.failing, self._passing = failing, passing
        self.cases = [*failing, *passing]
        sites = {site: None for case in self.cases for site in case.original.of}
        self._sites = [site for site in sites if site.kind not in (SiteKind.PART, SiteKind.EXIT)]
        self.grade = functools.cache(self._grade)
        self.partner = functools.cache(self._partner)
        self._votes = functools.cache(self._votes_for)
        self._in_step = functools.cache(self._step_beside)
        self._never_alike = functools.cache(self._is_never_alike)
        self._has_equal_site = functools.cache(self._finds_equal_site)

    def counterpart(self, case: TracedTrial, event: Event) -> Event | None:
        """Returns the original's event that this one should equal: its partner's, at the same pass.

        For a final result or a finished array it is the partner's last.
        """
        partner = self.partner(event.site)
        events = case.original.of.get(partner, []) if partner else []
        beside = events[event.ordinal] if event.ordinal < len(events) else None
        is_final = event.site.kind is SiteKind.RESULT and len(case.port.of[event.site]) == 1
        if (
            events
            and (is_final or case.is_complete(event))
            and not (beside and case.alike(beside, event))
        ):
            return events[-1]
        return beside

    def _partner(self, site: ValueSite) -> ValueSite | None:
        """Returns the original's site that most likely does the job of this one.

        Equal values at the same pass count most, then the name, then the statement's words.
        """
        if in_step := self._in_step(site):
            return in_step
        votes = self._votes(site)
        name, best, most = name_of(site), None, 0.0
        for other in self._sites:
            if other.kind is not site.kind and not (site.kind in _NAMED and other.kind in _NAMED):
                continue
            if other.kind is SiteKind.PARAMETER and not site.statement.is_function:
                continue
            if self._is_taken(other, site):
                continue
            is_named = bool(name) and name == name_of(other)
            if other.starts_pass != site.starts_pass and not (is_named or votes[other] >= 1):
                continue
            if votes[other] >= 1 or reads_alike(site, other):
                score = 0.8 * math.log1p(votes[other]) + is_named + 2 * similarity(site, other)
                score += _function(site) == _function(other)
                score += 0.3 * (other.kind is site.kind) + 0.3 * (
                    other.is_partial == site.is_partial
                )
                best, most = (other, score) if score > most else (best, most)
        return best

    def lacks(self, case: TracedTrial, original: Event) -> bool:
        """Whether the port has no step that gives this value of the original's.

        A plain value, such as 0 or true, counts only at a site that stands for the original's.
        """
        if original.value and original.value.is_distinctive:
            return not case.is_ported(original)
        equals = case.in_port.find(original.value) if original.value else case.port.events
        sites = {event.site for event in equals if event.site.kind is not SiteKind.PART}
        return all(self.partner(site) is not original.site for site in sites)

    def _votes_for(self, site: ValueSite) -> dict[ValueSite, float]:
        """Returns how often each of the original's sites had this one's value at the same pass."""
        votes: dict[ValueSite, float] = collections.defaultdict(float)
        for case in self.cases:
            for event in case.port.of.get(site, [])[:_VOTERS]:
                for equal in case.in_original.find(event.value) if event.value else ():
                    if equal.ordinal == event.ordinal and event.value:
                        votes[equal.site] += 1 if event.value.is_distinctive else _WEAK_VOTE
        return votes

    def _is_taken(self, other: ValueSite, site: ValueSite) -> bool:
        """Whether another store of the port's gives just this value, and reads more like it."""
        takers = self._takers.get(other, ())
        return site not in takers and any(
            similarity(taker, other) > similarity(site, other) and site.kind is SiteKind.STORE
            for taker in takers
        )

    @cached_property
    def _takers(self) -> dict[ValueSite, list[ValueSite]]:
        """For a store of the original's, those of the port that equal it in every failing case."""
        takers = collections.defaultdict(list)
        stores = {s: None for case in self.cases for s in case.port.of if s.kind is SiteKind.STORE}
        for site in stores:
            for other, votes in self._votes(site).items():
                if votes >= 1 and all(self._ends_alike(c, site, other) for c in self.failing):
                    takers[other].append(site)
        return takers

    @staticmethod
    def _ends_alike(case: TracedTrial, site: ValueSite, other: ValueSite) -> bool:
        own, others = case.port.of.get(site), case.original.of.get(other)
        return case.alike(others[-1], own[-1]) if own and others else not (own or others)

    def _step_beside(self, site: ValueSite) -> ValueSite | None:
        """Returns the original's site at the same step, if both build a variable in like steps.

        Values would mislead there: after one wrong `y = y + 1`, y may equal another step's.
        """
        case = next((case for case in self.cases if site in case.port.of), None)
        if case is None or site.kind is not SiteKind.STORE or not name_of(site):
            return None
        own, others = (_steps_of(site, trace) for trace in (case.port, case.original))
        if len(own) != len(others) or len(own) < 2:
            return None
        likes = sum(similarity(*pair) >= Likeness.SAME for pair in zip(own, others, strict=True))
        return others[own.index(site)] if 2 * likes > len(own) else None

    def _finds_equal_site(self, site: ValueSite, case: TracedTrial) -> bool:
        """Whether some site of the original has the same series as this one, and not by chance.

        A series that is not distinctive, such as a flag, must be equal at one site in all cases.
        """
        series = case.series(site)
        if series is None or not (equal_sites := case.equal_sites(site)):
            return False
        if series.is_distinctive:
            return True
        others = [other for other in self.cases if site in other.port.of]
        every = [each for other in others if (each := other.series(site))]
        is_varied = not joined(every).is_constant or site.kind is not SiteKind.TEST
        return is_varied and bool(
            equal_sites.intersection(*(other.equal_sites(site) for other in others))
        )

    def _grade(self, case: TracedTrial, event: Event) -> Grade:
        """Returns how one of the port's values stands to the original's."""
        site, value = event.site, event.value
        if site.kind is SiteKind.PARAMETER and event.frame.caller is None:
            return Grade.MATCHED  # it is an input of the case
        if value is None:
            return Grade.UNKNOWN
        other = None if site.kind is SiteKind.PART else self.counterpart(case, event)
        if other and (case.alike(other, event) or _is_noise(other, event)):
            return Grade.DOUBTFUL if self._miscounts(case, event, other) else Grade.MATCHED
        if other and other.value and self._in_step(site) and not site.is_partial:
            return Grade.DIFFERS
        is_whole = case.is_complete(event) or not site.is_partial
        has_equal_site = is_whole and self._has_equal_site(site, case)
        equals = case.in_original.find(value)
        if other is None or other.value is None or not reads_alike(site, other.site):
            is_found = has_equal_site or (value.is_distinctive and any(equals))
            return Grade.MATCHED if is_found else Grade.UNKNOWN
        elsewhere = [each for each in equals if each.site is not other.site]
        if _is_computed_elsewhere(case, event, other, elsewhere, has_equal_site):
            return Grade.MATCHED
        is_held_elsewhere = value.is_distinctive and bool(elsewhere)
        if is_held_elsewhere and self._never_alike(site):
            return Grade.MATCHED
        if self._is_poor_counterpart(case, event, other):
            return Grade.UNKNOWN
        return Grade.DIFFERS if site.kind in _NAMED and not is_held_elsewhere else Grade.DOUBTFUL

    def _is_poor_counterpart(self, case: TracedTrial, event: Event, other: Event) -> bool:
        """Whether the two may be unequal only because they are not meant to be the same value."""
        assert event.value and other.value
        site, shared = event.site, similarity(event.site, other.site)
        is_sized = event.value.array.size == other.value.array.size
        # They are unequal even where the port is right, as a sum of weights and their mean are.
        if self._never_alike(site) and not (is_sized and shared >= Likeness.SAME):
            return True
        # The port gives this variable the original's value in a later step.
        later = (e for e in case.in_port.find(other.value) if e.site is not site)
        name = name_of(site)
        if name and any(name_of(e.site) == name and e.time > event.time for e in later):
            return True
        # An array that is still being filled may have grown further on one side.
        if not is_sized and site.is_partial and not case.is_complete(event):
            return True
        # In a large program, two variables may have one name by chance.
        is_related = is_sized and _function(site) == _function(other.site)
        return not is_related and shared <= Likeness.UNRELATED

    def _is_never_alike(self, site: ValueSite) -> bool:
        """Whether a site differs from its partner even in the cases that pass."""
        pairs = [
            (case, self.counterpart(case, events[0]), events[0])
            for case in self._passing
            if (events := case.port.of.get(site))
        ]
        results = [case.alike(other, event) for case, other, event in pairs if other]
        return bool(results) and not any(results)

    def _miscounts(self, case: TracedTrial, event: Event, other: Event) -> bool:
        """Whether this is a pass of a loop that makes more or fewer than the original's."""
        site = event.site
        if site.kind is not SiteKind.STORE or not site.starts_pass or site.statement.jumps:
            return False
        ends = self._loop_end(case.port, event), self._loop_end(case.original, other)
        return None not in ends and ends[0] != ends[1]

    @staticmethod
    def _loop_end(trace: ValueTrace, event: Event) -> int | None:
        """Returns how many passes the loop makes in which this event starts a pass."""
        ends = trace.loop_ends[event.site.statement]
        place = bisect.bisect(ends, event.time, key=lambda end: end.time)
        return ends[place].raw if place < len(ends) else None


def _steps_of(site: ValueSite, trace: ValueTrace) -> list[ValueSite]:
    """Returns the stores to this site's variable in a function of its name, as they first ran."""
    stores = (other for other in trace.of if other.kind is SiteKind.STORE)
    name, function = name_of(site), _function(site)
    return [other for other in stores if name_of(other) == name and _function(other) == function]


def _is_computed_elsewhere(
    case: TracedTrial, event: Event, other: Event, elsewhere: Sequence[Event], has_equal_site: bool
) -> bool:
    """Whether the original has this value too, though not at the counterpart `other`.

    `elsewhere` are the original's other events with an equal value.
    """
    assert event.value
    site, is_distinctive = event.site, event.value.is_distinctive
    # One side takes two steps, as in `s = sum(x); s = s / n`, where the other takes one.
    steps = {e.site for e in elsewhere if name_of(site) and name_of(e.site) == name_of(site)}
    if steps and (is_distinctive or (has_equal_site and steps & case.equal_sites(site))):
        return True
    # The counterpart has only the name in common with it, and another site has the value.
    if has_equal_site and is_distinctive and similarity(site, other.site) < Likeness.UNRELATED:
        return True
    # One side loops where the other is vectorised.
    is_regrouped = len(case.port.of[site]) != len(case.original.of[other.site])
    return has_equal_site and is_regrouped and other.site in case.equal_sites(site)


def name_of(site: ValueSite) -> str:
    """Returns the variable or field that a site sets, spelt as both languages would."""
    if site.kind is SiteKind.RESULT:
        return plain(site.name)
    return plain(site.writes[-1]) if site.writes else ""


def reads_alike(one: ValueSite, other: ValueSite) -> bool:
    """Whether two sites set the same name or have similar statements, whatever their values."""
    is_named = bool(name_of(one)) and name_of(one) == name_of(other)
    return is_named or similarity(one, other) >= (
        Likeness.ALIKE if one.kind in _NAMED else Likeness.FAINT
    )


def similarity(one: ValueSite, other: ValueSite) -> float:
    """Returns the share of their words that the sites' statements have in common, from 0 to 1."""
    return likeness(one.statement, other.statement)


def likeness(one: SourceStatement, other: SourceStatement) -> float:
    words, others = one.words, other.words
    return len(words & others) / len(words | others) if words or others else 1.0


def _function(site: ValueSite) -> str:
    return plain(site.statement.place.function)


def _is_noise(original: Event, port: Event) -> bool:
    """Whether both values are only what rounding leaves of a cancellation, as 1e-17 and
    -3e-17 are.
    """
    if not (original.value and port.value and original.value.array.size == port.value.array.size):
        return False
    scale = max((source.value.sums[1] for source in port.sources if source.value), default=0)
    sizes = [abs(event.array).max(initial=0) for event in (original.value, port.value)]
    return port.site.kind is SiteKind.STORE and bool(np.max(sizes) <= 1e-13 * scale)
