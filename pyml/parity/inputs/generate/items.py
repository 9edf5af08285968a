"""The items of a group: the elements of a cell or struct array, or the calls in a sequence.

A group's variables are drawn for all its items at once, with the items along the last axis.
"""

from collections.abc import Sequence

import numpy as np

from pyml.parity.core.model import Sample
from pyml.parity.core.spec import Group, Inputs, repeats
from pyml.parity.core.values import StructArray, Value, cell
from pyml.parity.inputs.generate.domain import shape_at


def count_of(group: Group, sample: Sample) -> int:
    """Returns how many items the group has in this sample."""
    return int(np.prod([extent(sample.sizes) for extent in group.shape]))


def item_of(inputs: Inputs, group: Group, sample: Sample, number: int) -> Sample:
    """Returns one item as a sample of its own, cut to the sizes that this item drew."""
    variables = group.item.variables
    arrays = [a[..., number] for a in sample.arrays[group.start : group.start + len(variables)]]
    own = {name: int(sample.arrays[place][0, 0, number]) for name, place in group.lengths}
    if own and group.kind in ("call", "earlier"):
        # What one call leaves behind often has to fit the next, so in most sequences all calls
        # have the same sizes. In the others no size is 1, since Octave would broadcast such an
        # array where a mismatch ought to be refused.
        place = inputs.places[repeats.ALIKE]
        is_alike = inputs.variables[place].choices[int(sample.arrays[place].item())]
        own = {name: min(2, sample.sizes[name]) if n == 1 else n for name, n in own.items()}
        own = {} if is_alike else own
    if not own:
        return Sample(sample.sizes, tuple(arrays))
    sizes = {**sample.sizes, **own}
    shapes = (shape_at(v, sizes) or a.shape for v, a in zip(variables, arrays, strict=True))
    cut = (array[tuple(map(slice, shape))] for array, shape in zip(arrays, shapes, strict=True))
    return Sample(sizes, tuple(cut))


def gathered(group: Group, sample: Sample, items: Sequence[Value]) -> Value:
    """Returns the cell or struct array of these items.

    With one size it is a row, as one that grows by assignment is.
    """
    shape = [1, *(int(extent(sample.sizes)) for extent in group.shape)][-max(len(group.shape), 2) :]
    for field in group.name.split(".")[1:]:
        items = [item[field] for item in items]
    if group.kind == "cell":
        return cell(items, shape)
    inside = (v.name.removeprefix(f"{group.name}.") for v in group.item.variables)
    fields = dict.fromkeys(name.partition(".")[0] for name in inside)
    return StructArray(tuple(fields), cell(items, shape))
