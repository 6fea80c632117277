"""Optional dependencies."""

from importlib.util import find_spec
from typing import Literal

from spangraph.errors import InputError


def require(module: str, extra: Literal["ocr", "distributed", "paper"], purpose: str) -> None:
    """Say which extra to install when `module` is missing, without importing it."""
    if find_spec(module) is None:
        raise InputError(
            f"{purpose} needs {module}, which is not installed. "
            f"Add the {extra} extra: run pip install '.[{extra}]' in spangraph's folder."
        )
