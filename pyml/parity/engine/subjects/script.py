"""A script: its inputs are preset variables, and its outputs the variables that it leaves."""

import re
from collections.abc import Sequence
from typing import Any

from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Case, Trial
from pyml.parity.core.spec import Output
from pyml.parity.core.values import fields_of
from pyml.parity.core.values.literals import octave_literal
from pyml.parity.engine import restaging
from pyml.parity.engine.subjects.base import (
    PortCall,
    SharedOutputs,
    Subject,
    first_answered,
    omission,
)
from pyml.parity.sides.port import Loaded, Port
from pyml.parity.sides.port.call import matched_names
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request


class ScriptSubject(Subject):
    outputs_by_name = True

    def octave_statements(self, trial: Trial, names: Sequence[Any], request: Request) -> list[str]:
        shown = {output.position: output.root for output in request.outputs if not output.channel}
        run = f"source({octave_literal(str(self.target.file))});"
        return [f"{run} {', '.join(shown.values())}".strip()]

    def python_statements(self, trial: Trial, call: PortCall) -> list[str]:
        return [restaging.printed_with_draws(call.text, call.loaded.name, trial.original.draws)]

    def _parameters(self, loaded: Loaded) -> list[str]:
        return [name for name in loaded.parameters if name != "rng"]

    def _ordered(self, outputs: tuple[Output, ...]) -> tuple[Output, ...]:
        """Returns them as the script sets them, so the first to differ is nearest the mistake."""
        place = self.target.source.assigned
        return tuple(sorted(outputs, key=lambda o: (bool(o.channel), place.get(o.root, -1))))

    def _shared_outputs(
        self, original: LiveReference, port: Port, cases: Sequence[Case], request: Request
    ) -> SharedOutputs:
        trial = first_answered(original, port, cases, request)
        if trial.original.error:
            raise ParityError(f"the script fails: {trial.original.error}")
        if trial.port.error:  # that difference shows without any variable
            return SharedOutputs([])
        variables = [name for name in trial.original.values[0] if name not in ("ans", "figure")]
        returned = list(map(str, fields_of(trial.port.values[0]) or ()))
        matched = matched_names(variables, returned)
        shared = list(matched)
        rest = ", ".join(name for name in variables if name not in {*shared, *request.names})
        extra = ", ".join(name for name in returned if name not in matched.values())
        why = ""
        if rest and extra:
            why = f"the port's {extra} may be the script's {rest} under another name"
        elif rest and shared and all(map(self._is_preset, shared)):
            why = f"only preset values were compared, as the port does not return {rest}"
        if why:
            return SharedOutputs(shared, omissions=[omission(why, shared)])
        notes = [f"Not compared, as the port does not return them: {rest}."] * bool(rest)
        notes += [f"Not compared, as the script does not set them: {extra}."] * bool(extra)
        return SharedOutputs(shared, notes)

    def _is_preset(self, name: str) -> bool:
        """Whether nothing is computed for a variable: it is given, or only set to a literal."""
        source = self.target.source
        values = re.findall(rf"(?m)(?:^|[;,])[ \t]*{name}\b[^=\n]*=([^;\n]*)", source.code)
        if name in source.assigned and not values:
            return False
        return not any(Source(re.sub("'.*'", "", value)).words for value in values)
