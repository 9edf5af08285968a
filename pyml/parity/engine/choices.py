"""The declared choices that the original never answered, and that so were never compared."""

from collections.abc import Hashable

from pyml.parity.core.model import Trial
from pyml.parity.core.spec import Inputs
from pyml.parity.core.values import Handle, Value, fingerprint
from pyml.parity.core.values.literals import brief


class Choices:
    """Keeps, for each choice or flag among the inputs, the values that were answered
    and rejected.
    """

    def __init__(self, inputs: Inputs | None) -> None:
        self._arguments = inputs.arguments if inputs else ()
        derived = {step.name.partition(".")[0] for step in inputs.derivations} if inputs else ()
        self.names = [
            variable.name
            for variable in (inputs.variables if inputs else ())
            if (variable.choices or "logical" in variable.words) and not variable.shape
            if not variable.repeats
            if (root := variable.name.partition(".")[0]) in self._arguments and root not in derived
        ]
        self._answered: dict[str, dict[Hashable, Value]] = {name: {} for name in self.names}
        self._rejected: dict[tuple[str, Hashable], tuple[Value, str]] = {}

    def count(self, trial: Trial) -> None:
        """Notes this case's choices.

        An error that the original's own code raises counts as an answer.
        """
        outcome = trial.original
        for name in self.names:
            root, *fields = name.split(".")
            value = trial.case.values[self._arguments.index(root)]
            for field in fields:
                value = value.get(field) if isinstance(value, dict) else None
            if isinstance(value, Handle):  # whatever it has captured
                value = Handle(value.code, {})
            if outcome.error and not outcome.deliberate:
                self._rejected.setdefault((name, fingerprint(value)), (value, outcome.error))
            else:
                self._answered[name].setdefault(fingerprint(value), value)

    @property
    def omission(self) -> str:
        """Names a value that was always rejected, and how to leave it out; empty if
        there is none.
        """
        for (name, key), (value, error) in self._rejected.items():
            if (answered := self._answered[name]) and key not in answered and value is not None:
                rest = ",".join(sorted(map(brief, answered.values())))
                return (
                    f"{name} = {brief(value)} was never compared, as the original rejected it "
                    f"every time ({error}). To leave it out, declare: {name} in {{{rest}}}"
                )
        return ""
