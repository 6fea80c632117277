"""What reading a page gives."""

from dataclasses import dataclass

from spangraph.columns import Bools, Floats


@dataclass(frozen=True, slots=True, eq=False)
class PageWords:
    """The visible words of one page, in no particular order."""

    number: int  # from 1
    width: float  # in points, as a viewer shows the page
    height: float
    unread: bool  # the page shows something that could not be read
    text: list[str]  # [words]
    box: Floats  # [words, 4] x0, top, x1, bottom
    size: Floats  # [words] font size in points
    bold: Bools  # [words]
