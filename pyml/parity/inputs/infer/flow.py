"""What is known of a value in the original: which of the arguments went into it, and how.

A slot is an argument, a field of one, or a cell's item.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from tree_sitter import Node

from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.plan import ITEM
from pyml.parity.inputs.infer.tags import Tag, plain_rule

NONE: frozenset[str] = frozenset()

_CALLED = plain_rule("called", Tag.HANDLE, "feval(x, 1)")
_CALLED_WITH_A_CELL = plain_rule("called with a cell", Tag.VARIADIC, "feval(x, y{:})")
_ITEM_TAKEN = plain_rule("item taken", Tag.CELL, "x{1}")


@dataclass(frozen=True)
class Flow:
    """The slots that went into a value, by how directly they did."""

    value: frozenset[str] = NONE  # in any way, as x into max(x)
    shape: frozenset[str] = NONE  # element by element, as into sin(x): a scalar only if they are
    exact: frozenset[str] = NONE  # by sums and products, as into 2 * x: whole if they are
    same: frozenset[str] = NONE  # unchanged, as into x(2:end): it holds their elements
    summed: frozenset[str] = NONE  # it is the sum of their elements
    counter: bool = False  # it counts the turns of a loop
    listed: bool = False  # it is sorted, or written out in the code
    is_range: bool = False  # or picked by one, so an array whatever it meets
    measures: bool = False  # it is the length of an array
    is_object: bool = False  # it is an object of the class whose methods are being read
    result: str = ""  # the slot of the handle that returned it

    @classmethod
    def of(cls, slot: str) -> "Flow":
        """Returns the flow of a slot's own value."""
        only = frozenset({slot})
        return cls(only, only, only, only)


def merged(flows: Sequence[Flow]) -> Flow:
    """Returns the flow of a value that all of these went into."""
    return Flow(
        NONE.union(*(flow.value for flow in flows)),
        NONE.union(*(flow.shape for flow in flows)),
        NONE.union(*(flow.exact for flow in flows)),
        NONE.union(*(flow.same for flow in flows)),
    )


def called(handle: Flow, arity: int, clues: Clues, is_variadic: bool = False) -> Flow:
    """Returns the flow of a call's result, and notes that what is called is a handle.

    `is_variadic` says that it may be given more than `arity` arguments.
    """
    clues.apply(handle.same, _CALLED)
    if is_variadic:
        clues.apply(handle.same, _CALLED_WITH_A_CELL)
    for slot in handle.same:
        clues.of[slot].arities.add(arity)
    return Flow(result=min(handle.same, default=""))


def item_of(cell: Flow, clues: Clues) -> Flow:
    """Returns the flow of `c{k}`, and notes that `c` is a cell."""
    clues.apply(cell.same, _ITEM_TAKEN)
    return Flow.of(min(cell.same) + ITEM) if len(cell.same) == 1 else Flow(cell.value)


def is_argument(node: Node) -> bool:
    """Returns whether an expression is an argument of a call, or a subscript.

    One that was regrouped by precedence is not in the tree and has no parent, so it never is.
    """
    return isinstance(node, Node) and node.parent is not None and node.parent.type == "arguments"
