"""Errors of a port that come from what this machine lacks, and so are no difference."""

import errno
import os
import re
import sys

from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Case
from pyml.parity.core.values import leaves_of
from pyml.parity.sides import confinement

_DENIED = re.compile(f"{os.strerror(errno.EACCES)}|{os.strerror(errno.EXDEV)}")
_WANTS_TENSORS = re.compile(
    r"must be (tuple of )?Tensors?, not (numpy\.|float)|received an invalid combination.*numpy\."
    r"|'numpy.ndarray' object has no attribute 'at'"
)
_MODULE = re.compile(r"ModuleNotFoundError: (?:No module named '(\w+))?")


def check(error: str, case: Case) -> None:
    if remedy := module_remedy(error):
        raise ParityError(f"the port cannot run: {error}.{remedy}")
    if _WANTS_TENSORS.search(error) and ("torch" in sys.modules or "jax" in sys.modules):
        raise ParityError(
            f"the port takes tensors, and was given NumPy arrays ({error}). Annotate those "
            "parameters as torch.Tensor or jax.Array, or convert them in the port"
        )
    if confinement.is_confined() and _DENIED.search(error):
        raise ParityError(
            f"the port was kept from changing a file outside its private folder ({error}). "
            "Have it use a relative name, or a temporary folder"
        )
    if error.startswith("FileNotFoundError"):
        # A bad name among the inputs is for the port to cope with, as its original did.
        texts = [
            leaf for value in case.values for leaf in leaves_of(value) if isinstance(leaf, str)
        ]
        if not any(f"{text}'" in error or f" {text} " in error for text in texts):
            raise ParityError(
                f"the port needs a data file that is missing ({error}). Put it where the port "
                "looks: a relative name starts in the folder of the check."
            )


def module_remedy(error: str) -> str:
    if not (module := _MODULE.match(error)):
        return ""
    return (
        f" Install {module[1] or 'it'} for the Python that runs pyml ({sys.executable}). If it is "
        "your own, put it beside the port, or its folder on PYTHONPATH."
    )
