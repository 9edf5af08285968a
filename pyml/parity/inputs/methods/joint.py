"""One spec for the arguments of a constructor and some methods, which is called a joint spec.

They are inferred together so that a method's argument can share a size with the constructor's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyml.parity.core.matlab.classes import Classdef
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.fitting import fit_spec
from pyml.parity.inputs.infer.port_usage import read_port
from pyml.parity.inputs.infer.reading import Unknowns
from pyml.parity.inputs.methods.callees import Callee
from pyml.parity.inputs.methods.lookups import declared_keys
from pyml.parity.inputs.methods.prober import MethodProber
from pyml.parity.inputs.methods.reader import MethodReader
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.reference import LiveReference


@dataclass(frozen=True)
class ClassPair:
    """A class and its port."""

    described: Classdef
    methods: Sequence[Callee]  # all that are to be called
    original: LiveReference
    loaded: Loaded

    def joint_spec(self, constructor: Callee, methods: Sequence[Callee]) -> str:
        """Returns a joint spec on which all of these answer. Raises if none is found."""
        unknowns = self._unknowns(constructor, methods)
        if not unknowns.all_names:
            return ""
        file = self.original.target.file
        prober = MethodProber(self.original, self.loaded, constructor, methods)
        inferred = fit_spec(unknowns, [Path(), *([file.parent] if file else [])], prober)
        # An object can still be compared beside an Inf or NaN, so the wider spec serves.
        return inferred.wider or inferred.spec

    def _unknowns(self, constructor: Callee, methods: Sequence[Callee]) -> Unknowns:
        """Returns the arguments of the constructor and these methods, with the code to read."""
        callees = [constructor, *methods]
        called = {method.name for method in methods}
        # The methods that take nothing still show what the properties are used for.
        to_read = [*callees, *(m for m in self.methods if not m.slots and m.name not in called)]
        names = [slot for callee in callees for slot in callee.drawn]

        def read_original(clues: Clues) -> None:
            self._read(to_read, clues)

        return Unknowns(
            names=names,
            options=[option.name for callee in callees for option in callee.options],
            fewest=len(names),
            declared=self._keys(constructor, methods),
            guards=[guard for callee in callees for guard in _guards(callee)],
            source=self.original.target.source,
            has_while_loop=any("while" in callee.header.words for callee in to_read),
            read_original=read_original,
            ports=[(callee.port, callee.ported_slots) for callee in callees],
        )

    def _read(self, callees: Sequence[Callee], clues: Clues) -> MethodReader:
        """Returns a reader that has read each of these in turn, and noted its clues."""
        reader = MethodReader(self.original.target, self.described, clues)
        for callee in callees:
            reader.read_callee(callee)
        return reader

    def _keys(self, constructor: Callee, methods: Sequence[Callee]) -> dict[str, str]:
        """Returns a spec for each argument by which a method finds something in a property."""
        clues = Clues()
        lookups = self._read([constructor, *methods], clues).lookups
        for method in methods:
            read_port(method.port, method.ported_slots, clues)
        own = {slot for method in methods for slot in method.drawn}
        return declared_keys((each for each in lookups if each.slot in own), self.described, clues)


def _guards(callee: Callee) -> list[str]:
    """Returns what its checks demand of the drawn arguments alone, in the spec's names for them."""
    objects = {*callee.header.parameters} - (callee.slots.keys() - callee.objects)
    pairs = zip(callee.header.guards(), callee.header.guards(callee.slots), strict=True)
    return [renamed for own, renamed in pairs if not Source(own).words & objects]
