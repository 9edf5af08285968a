"""The Octave code for cases that hold objects or a sequence of calls. See pyml_play.m."""

from collections.abc import Sequence

from pyml.parity.core.matlab.classes import Classdef, classdef
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Form
from pyml.parity.core.target import Target
from pyml.parity.core.values.forms import is_played
from pyml.parity.core.values.literals import octave_literal
from pyml.parity.sides.side import OctaveChannel


def _has_handle_default(described: Classdef, target: Target) -> bool:
    """Whether a property's default may be a handle, which all objects of the class then share."""
    defaults = Source("\n".join(own.default for own in described.properties.values()))
    others = {file.stem for file in target.files} - {described.name.rpartition(".")[2]}
    return not defaults.words.isdisjoint({"containers", *others})


class OctavePlayer:
    def __init__(self, target: Target) -> None:
        described = classdef(target)
        methods = [m for m in described.methods.values() if "." not in m.name] if described else []
        listed = ", ".join(
            f"'{m.name}', [{m.outputs}, {m.is_static:d}, {m.gives_itself:d}]" for m in methods
        )
        if described and _has_handle_default(described, target):
            listed += ", " * bool(listed) + "'pyml_shares', true"
        self._table = f"struct({listed})" if described else ""

    def code(self, own: str, forms: Sequence[Form]) -> str:
        """What to call for cases of these forms, in place of the original's `own` code."""
        if self._table:  # a handle to a constructor would cost it its private access for good
            given = f"@(varargin) {own}(varargin{{:}}), {self._table}"
        elif own and is_played(forms):
            given = f"pyml_handle({octave_literal(own)}), []"
        else:
            return own
        return f"@(varargin) pyml_play({given}, varargin{{:}})"


class OctaveArguments(OctaveChannel):
    """The objects and maps among a call's arguments, as the call leaves them."""

    name = "arguments"
