"""All that can be told of the arguments without running anything.

A slot is one thing to draw: an argument, a field of one such as `opts.tol`, or a cell's item.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.port_usage import PortedFunction, read_calls, read_port
from pyml.parity.inputs.infer.tags import Tag, plain_rule
from pyml.parity.inputs.infer.wording import read_wording

_WHOLE_TAGS = (Tag.INTEGER, Tag.COUNT, Tag.BITS, Tag.SUBSCRIPT, Tag.LABEL)
_WHILE_LOOP = plain_rule("while loop", Tag.BESIDE_WHILE_LOOP, "while y, end")


@dataclass(frozen=True)
class Unknowns:
    """The arguments to infer, and the code that uses them: a function, a script or a class."""

    names: Sequence[str]  # of those that are passed by place
    options: Sequence[str]  # and of those that are passed by name
    fewest: int  # of `names` that both sides may do with
    declared: Mapping[str, str]  # the spec of each argument that needs no inferring
    guards: Sequence[str]  # what the original's own checks demand, as Octave code
    source: Source  # the original's file, for its comments
    has_while_loop: bool
    read_original: Callable[[Clues], None]  # notes how the original uses them
    ports: Sequence[
        tuple[PortedFunction, Mapping[str, str]]
    ]  # each with the slot of each parameter

    @property
    def all_names(self) -> list[str]:
        return [*self.names, *self.options]


@dataclass(frozen=True)
class Reading:
    """What one pass over both sides' code has found."""

    clues: Clues
    slots: list[str]
    whole: set[str]  # the slots that the original's own code takes for whole numbers


def read(unknowns: Unknowns, handles: Sequence[str] = ()) -> Reading:
    """Returns the clues from the original, the port and the comments.

    `handles` are slots to take for functions, so that `f(x)` is read as a call of one.
    """
    clues = Clues()
    clues.tag(handles, Tag.HANDLE)
    for port, parameters in unknowns.ports:
        read_calls(port, parameters, clues)
    unknowns.read_original(clues)
    found = [slot for slot, clue in clues.of.items() if clue.has(Tag.HANDLE) and clue.subscripts]
    if not {*found} <= {*handles}:  # its calls were taken for subscripts before that was known
        return read(unknowns, [*handles, *found])
    whole = {s for s, clue in clues.of.items() if clue.has(*_WHOLE_TAGS) or clue.compared - {0}}
    for port, parameters in unknowns.ports:
        read_port(port, parameters, clues)
    slots = [slot for name in unknowns.all_names for slot in clues.slots(name)]
    if unknowns.has_while_loop:
        clues.apply(slots, _WHILE_LOOP)
    port_code = "\n".join(port.source for port, _ in unknowns.ports)
    read_wording(unknowns.source, port_code, slots, clues)
    return Reading(clues, slots, whole)
