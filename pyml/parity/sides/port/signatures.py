"""What a port's signature says: its parameters, and which of them are to be tensors."""

import inspect
import re
import sys
from collections.abc import Callable
from typing import Any

# By the library that must be loaded: its annotation, and the function that makes one.
_TENSORS = {
    "torch": (re.compile(r"(torch\.)?(Double)?Tensor"), "torch.as_tensor"),
    "jax": (re.compile(r"(jax\.)?Array|(jnp|jax\.numpy)\.ndarray"), "jax.numpy.asarray"),
}
_AROUND_A_NAME = re.compile(r"<class '|'>|(typing\.)?Optional\[|\]$| \| None")


def signature_of(function: Callable[..., Any], follow_wrapped: bool = True) -> inspect.Signature:
    """As `inspect.signature`, which on Python 3.14 fails on a name kept for type checkers."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(
            function, follow_wrapped=follow_wrapped, annotation_format=Format.FORWARDREF
        )
    return inspect.signature(function, follow_wrapped=follow_wrapped)


def annotated_names(owner: object) -> list[str]:
    """Returns the names that a class annotates, without evaluating what it says of them."""
    if sys.version_info >= (3, 14) and isinstance(owner, type):
        from annotationlib import Format, get_annotations

        return list(get_annotations(owner, format=Format.FORWARDREF))
    return list(getattr(owner, "__annotations__", ()))


def tensor_maker(parameter: inspect.Parameter) -> str:
    """Returns the dotted name of what makes this parameter's value from an array, or ""."""
    written = _AROUND_A_NAME.sub("", str(parameter.annotation))
    for library, (annotation, maker) in _TENSORS.items():
        if library in sys.modules and annotation.fullmatch(written):
            return maker
    return ""


def parameters_of(function: Callable[..., Any]) -> list[str]:
    try:
        return list(signature_of(function).parameters)
    except (TypeError, ValueError):
        return []
