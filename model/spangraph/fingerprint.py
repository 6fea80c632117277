"""Digests that say whether two sets of spans or vectors were made the same way, and so may be compared."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).parent


def digest(files: Iterable[Path], *facts: str) -> str:
    total = hashlib.sha256("\n".join(facts).encode())
    for file in files:
        total.update(file.read_bytes())
    return total.hexdigest()[:16]


@cache
def reader_fingerprint() -> str:
    """Changes with the code that makes a `Document`. Taken from the source, so nobody can forget to raise it."""
    patterns = ("reading/*.py", "layout/**/*.py", "layout/**/*.json")
    sources = sorted(file for pattern in patterns for file in PACKAGE.glob(pattern))
    return digest(sources, version("pypdfium2"))
