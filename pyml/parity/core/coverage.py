"""The branches of one side: where they are, what a call did at them, and how many were reached.

A site is a test or a block. Site `k` has two slots: `2k` for true, or entered, and `2k + 1` for
false. A branch is a slot that is counted; the others only guide the search. The body of a function
is a block too, but counts only while it is missed: code without a test that ran is just complete.
A branch that only raises counts like any other, and is marked so that reports can set it apart.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pyml.parity.core.text import on_one_line, shortened

MOST_WORK = 100_000  # tests and blocks, after which a traced call is cut short
ENTERED = "a call of "  # before a function's name, as the condition of its body
_LONGEST_CONDITION = 60


class Visit(NamedTuple):
    """What one call did at a slot, over all turns of its loops and elements of its arrays."""

    times: float
    mismatches: float  # of two texts or arrays that are tested for being the same
    residual: float  # left minus right, where that was nearest to 0; inf if there is no such thing
    total: float = 0  # of the sizes of all its residuals


class BranchTrace(NamedTuple):
    visits: Mapping[int, Visit]  # by slot, in the order of their first visits
    work: float = 0  # how many tests and blocks ran: a cost that no clock decides

    @property
    def is_cut(self) -> bool:
        return self.work > MOST_WORK


class Need(NamedTuple):
    """That a slot be visited; that it be, and its opposite not; or that the residual be 0.

    The second is neared one element at a time ("every"), or by all of them together ("total").
    """

    slot: int
    how: Literal["some", "every", "total", "boundary"] = "some"


class BranchSite(NamedTuple):
    file: str
    function: int  # the first line of the function that it is in
    line: int
    text: str  # the test; for a block, what leads into it
    kind: Literal["block", "comparison", "test"]
    counted: bool = True
    body: tuple[int, int] | None = None  # the first and last line of a block that has code
    needs: tuple[tuple[Need, ...], tuple[Need, ...]] = ((), ())  # all at once, for each slot
    is_entry: bool = False  # the block is the whole of a function
    # For an entry: the functions, by file and first line, that hold it as a value.
    holders: tuple[tuple[str, int], ...] = ()
    raises: tuple[bool, bool] = (False, False)  # for each slot, whether it only leads to an error
    shown: str = ""  # `text` as the user wrote it, where the code that runs was rewritten
    is_negated: bool = False  # `shown` is true where `text` is false


@dataclass(frozen=True)
class Missed:
    """A branch that no case took."""

    file: str
    line: int
    last: int
    condition: str  # what would have led there
    is_block: bool  # its lines never ran; otherwise the line ran, but never this way
    within: bool = False  # another missed branch already accounts for it
    raises: bool = False  # its only effect is to raise an error


class BranchCount(NamedTuple):
    reached: int = 0
    total: int = 0

    @property
    def unreached(self) -> int:
        return self.total - self.reached


@dataclass(frozen=True)
class Reach:
    """One side's coverage, as plain data. The first three fields include branches that raise."""

    reached: int
    total: int
    missed: tuple[Missed, ...] = ()
    unread: tuple[str, ...] = ()  # files that could not be instrumented
    sources: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    raising: BranchCount = BranchCount()  # noqa: RUF009

    @property
    def ordinary(self) -> BranchCount:
        """The count without the branches that only raise, which is the one that reports give."""
        return BranchCount(self.reached - self.raising.reached, self.total - self.raising.total)

    @property
    def percent(self) -> float:
        return 100 * self.reached / self.total if self.total else 100.0

    def as_data(self) -> dict[str, Any]:
        """For a recording: without the sources."""
        missed = [vars(missed) for missed in self.missed]
        lists = {"missed": missed, "unread": list(self.unread), "raising": list(self.raising)}
        return vars(self) | lists | {"sources": {}}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Reach":
        missed = tuple(Missed(**missed) for missed in data["missed"])
        if "raising" not in data:  # an older recording, whose conditions may quote rewritten code
            missed = tuple(
                replace(m, condition="") if "pyml_" in m.condition else m for m in missed
            )
        raising = BranchCount(*data.get("raising", ()))
        return cls(data["reached"], data["total"], missed, tuple(data["unread"]), raising=raising)


@dataclass(frozen=True)
class Coverage:
    """A side is None where it is unknown."""

    original: Reach | None = None
    port: Reach | None = None

    @property
    def sides(self) -> dict[str, Reach | None]:
        return {"original": self.original, "port": self.port}


def entry(file: str, name: str, first: int, last: int) -> BranchSite:
    """Returns the site that tells whether the function on these lines ran."""
    return BranchSite(
        file, first, first, ENTERED + name, "block", True, (first, last), is_entry=True
    )


def brief(code: str) -> str:
    """Returns a condition as a report quotes it: short, and without continuation marks."""
    return shortened(on_one_line(code.replace("...", " ")), _LONGEST_CONDITION)


def slots(number: int, site: BranchSite) -> range:
    return range(2 * number, 2 * number + (1 if site.kind == "block" else 2))


def reach(
    sites: Sequence[BranchSite],
    reached: Collection[int],
    sources: Mapping[str, str],
    unread: Iterable[str],
    counts_main: bool,
) -> Reach:
    """Returns one side's coverage, from the slots that were reached.

    It counts the functions that were called or that such a one holds, and with `counts_main` all of
    the first source.
    """
    main = next(iter(sources), "")
    called = {sites[slot // 2][:2] for slot in reached}

    def counts(slot: int, site: BranchSite) -> bool:
        if not site.counted or (site.is_entry and slot in reached):
            return False
        is_held = not called.isdisjoint(site.holders)
        return (counts_main and site.file == main) or site[:2] in called or is_held

    every = ((slot, site) for number, site in enumerate(sites) for slot in slots(number, site))
    branches = [branch for branch in every if counts(*branch)]
    lacking = [(slot, site) for slot, site in branches if slot not in reached]
    # Files are listed in the order in which they first ran.
    incomplete = dict.fromkeys(site.file for _, site in lacking)
    ran = (file for slot in reached if (file := sites[slot // 2].file) in incomplete)
    names = _short_names(dict.fromkeys([main, *ran, *incomplete]))
    blocks = [site for _, site in lacking if site.kind == "block"]
    missed = [_missed(slot, site, names[site.file], blocks) for slot, site in lacking]
    order = list(names.values())
    raising = [slot in reached for slot, site in branches if site.raises[slot % 2]]
    return Reach(
        len(branches) - len(lacking),
        len(branches),
        tuple(sorted(missed, key=lambda m: (order.index(m.file), m.line))),
        tuple(dict.fromkeys(Path(file).name for file in unread)),
        {name: sources[file] for file, name in names.items() if file in sources},
        BranchCount(sum(raising), len(raising)),
    )


def _missed(slot: int, site: BranchSite, name: str, blocks: Sequence[BranchSite]) -> Missed:
    """Returns a missed slot as a report lists it, marked if it lies within another missed block."""

    def holds(block: BranchSite) -> bool:
        first, last = block.body or (0, 0)
        if site.kind != "block":  # it may be part of the block's own condition
            return block.line == site.line or block.line <= site.line <= last
        return first <= site.line <= last and block.line < site.line

    # A block that only raises is not listed, so it cannot stand for a branch that should be.
    raises = site.raises[slot % 2]
    near = (block for block in blocks if block.file == site.file)
    within = any(holds(block) for block in near if raises or not block.raises[0])
    text = site.shown or site.text
    condition = f"{text} is false" if slot % 2 != site.is_negated else text
    lines = site.body or (site.line, site.line)
    return Missed(name, *lines, condition, bool(site.body), within, raises)


def _short_names(files: Collection[str]) -> dict[str, str]:
    """Returns each file's name, with its folder too where two have the same."""
    names = [Path(file).name for file in files]
    return {
        file: name if names.count(name) == 1 else "/".join(Path(file).parts[-2:])
        for file, name in zip(files, names, strict=True)
    }
