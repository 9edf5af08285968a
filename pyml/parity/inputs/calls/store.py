"""Captured calls: a file for each function's name. See docs/real-calls.md.

Each field is named here, not taken from its class: the classes may change, and this may not.
"""

import contextlib
import hashlib
import json
import logging
import tempfile
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs

from pyml.parity.core import config, sealed
from pyml.parity.core.effort import OPERATIONS_PER_SECOND
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Draw, Pair
from pyml.parity.core.values import Value, fingerprint
from pyml.parity.core.values.json import Json, Packer, Unpacker
from pyml.parity.inputs.calls import owners
from pyml.parity.inputs.calls.owners import Owner

FORMAT = 2  # only for a file that namesakes share; any other is in format 1
_KIND = "calls"
_UNKNOWN = Owner("", "")


class CapturedCall(NamedTuple):
    values: tuple[Value, ...]
    asked: int  # nargout
    globals: Mapping[str, Value]
    draws: tuple[Draw, ...] = ()
    caller: str = ""
    driver: str = ""

    @property
    def key(self) -> Hashable:
        """The same for calls that give a check the same case."""
        return fingerprint((self.values, dict(self.globals))), self.asked


class Captured(NamedTuple):
    calls: Sequence[CapturedCall] = ()
    work: float = 0.0  # operations of the smallest call; 0 if not known. A file has it as seconds


def function_of(pair: Pair) -> str:
    """The name under which its calls are kept, which outlives a move to another folder."""
    file, _, inner = pair.original.strip().replace("\\", "/").partition(".m>")
    *folders, name = file.removesuffix(".m").split("/")
    while folders and folders[-1].startswith("+"):
        name = f"{folders.pop()[1:]}.{name}"
    return f"{name}>{inner}" if inner else name


def file_of(pair: Pair) -> Path | None:
    if pair.config is None:
        return None
    return pair.config.with_suffix(".calls") / sealed.file_name(function_of(pair))


def calls_of(pair: Pair) -> list[CapturedCall]:
    return list(read(pair).calls)


def read(pair: Pair) -> Captured:
    """The calls of its original. One that several drivers made is there once."""
    file = file_of(pair)
    if pair.config is None or file is None or not (stored := _groups(file)):
        return Captured()
    own = owners.owner_of(pair)
    if own not in stored:
        name = function_of(pair)
        namesakes = [p for p in config.read_pairs(pair.config) if function_of(p) == name]
        paired = list(dict.fromkeys([*map(owners.owner_of, namesakes), own]))
        stored = _shared_out(stored, paired, pair.folder)
    calls, work = stored[own]
    return Captured(distinct(calls) if len({c.driver for c in calls}) > 1 else calls, work)


def distinct(calls: Iterable[CapturedCall]) -> list[CapturedCall]:
    """The first of each that is repeated."""
    first: dict[Hashable, CapturedCall] = {}
    for call in calls:
        first.setdefault(call.key, call)
    return list(first.values())


def read_all(pairs: Sequence[Pair]) -> dict[Path, dict[Owner, Captured]]:
    """For each file of these pairs, the calls of their originals and of any that has no pair."""
    paired: dict[Path, list[Owner]] = {}
    for pair in pairs:
        if (file := file_of(pair)) and (owner := owners.owner_of(pair)) != _UNKNOWN:
            paired.setdefault(file, []).append(owner)
    return {
        file: _shared_out(_groups(file), list(dict.fromkeys(each)), file.parent.parent)
        for file, each in paired.items()
    }


def write_all(files: Mapping[Path, Mapping[Owner, Captured]]) -> None:
    """All of them or none. A file that is left with no call is removed."""
    filled = {f: groups for f, groups in files.items() if any(g.calls for g in groups.values())}
    sealed.write_all(_KIND, {file: _encode(groups) for file, groups in filled.items()})
    for file in files.keys() - filled.keys():
        file.unlink(missing_ok=True)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other capture is between reading and writing this folder of calls."""
    from filelock import FileLock

    name = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
    try:
        locks = platformdirs.user_cache_path("pyml", appauthor=False, ensure_exists=True)
        lock = FileLock(locks / f"calls-{name}.lock").acquire()
    except OSError:
        logging.getLogger(__name__).debug("no lock can be kept in the cache", exc_info=True)
        lock = FileLock(Path(tempfile.gettempdir(), f"pyml-calls-{name}.lock")).acquire()
    with lock:
        yield


def _shared_out(
    stored: Mapping[Owner, Captured], paired: Sequence[Owner], home: Path
) -> dict[Owner, Captured]:
    """The stored groups under the names that their originals have now, and one for each pair."""
    named = {owner: group for owner, group in stored.items() if owner != _UNKNOWN}
    now = owners.successors(named, paired, home)
    groups = dict.fromkeys(paired, Captured())
    groups |= {now.get(owner, owner): group for owner, group in named.items()}
    calls, work = stored.get(_UNKNOWN, Captured())
    for call in calls:
        owner = owners.likeliest(paired, call.driver, len(call.values), home)
        groups[owner] = Captured([*groups[owner].calls, call], work)
    return groups


def _groups(file: Path) -> dict[Owner, Captured]:
    if not file.is_file():
        return {}
    try:
        return _decode(*sealed.read(file, _KIND, FORMAT))
    except sealed.DAMAGE:
        raise ParityError(f"{file} is damaged. Delete it, and run 'pyml capture' again.") from None


def _encode(groups: Mapping[Owner, Captured]) -> tuple[int, bytes]:
    """A paired namesake with no calls is listed too, so that it is never taken for a moved one."""
    packer = Packer()
    listed = [
        {"original": owner.path, "digest": owner.digest, "seconds": work / OPERATIONS_PER_SECOND}
        | {"calls": [_packed(call, packer) for call in calls]}
        for owner, (calls, work) in sorted(groups.items(), key=lambda group: group[0])
        if calls or owner != _UNKNOWN
    ]
    version, document = (1, listed[0]) if len(listed) == 1 else (2, {"originals": listed})
    text = json.dumps(document | {"arrays": packer.table()}, separators=(",", ":"), allow_nan=False)
    return version, b"".join([text.encode(), b"\n", *packer.data()])


def _decode(version: int, payload: bytes) -> dict[Owner, Captured]:
    text, _, data = payload.partition(b"\n")
    document = json.loads(text)
    unpacker = Unpacker(document["arrays"], data)
    return {
        Owner(str(group.get("original", "")), str(group.get("digest", ""))): Captured(
            [_call(packed, unpacker) for packed in group["calls"]],
            round(float(group["seconds"]) * OPERATIONS_PER_SECOND),
        )
        for group in ([document] if version == 1 else document["originals"])
    }


def _packed(call: CapturedCall, packer: Packer) -> Json:
    return {
        "arguments": packer.each(call.values),
        "nargout": call.asked,
        "globals": {name: packer.pack(value) for name, value in call.globals.items()},
        "draws": [[draw.kind, packer.array(draw.values), *draw.bounds] for draw in call.draws],
        "caller": call.caller,
        "driver": call.driver,
    }


def _call(packed: Json, unpacker: Unpacker) -> CapturedCall:
    shared = {name: unpacker.unpack(value) for name, value in packed["globals"].items()}
    # The names of globals become Octave code.
    if not all(name.isidentifier() for name in shared) or not 0 <= packed["nargout"] < 10_000:
        raise ValueError("not a call")
    arrays = unpacker.arrays
    return CapturedCall(
        tuple(unpacker.each(packed["arguments"])),
        int(packed["nargout"]),
        shared,
        tuple(Draw(kind, arrays[at], (low, high)) for kind, at, low, high in packed["draws"]),
        str(packed["caller"]),
        str(packed["driver"]),
    )
