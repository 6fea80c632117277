"""How long work says where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], object]  # a stage's name, how much of it is done, and how much there is


def silent(stage: str, done: int, total: int) -> None:
    """For callers that do not want to know."""
