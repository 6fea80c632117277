"""Follow a document's titles from page to page, past its running heads."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Edge, Role
from spangraph.layout.page import Frame, Page
from spangraph.layout.prose import Block

_OUTLINE = [Edge.TITLE, Edge.PARENT_TITLE, Edge.CHAPTER, Edge.SUBTITLE, Edge.CAPTION]
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:[a-z]|p[aá]g\w{0,3}|seite|sida?e?)\W{1,3})?\d{1,4}(?: ?(?:/|of|de) ?\d{1,4})?\W*|table of contents", re.I
)
_NUMBER = re.compile(r"^\d{1,3}\b|\b\d{1,3}(?=(?: ?(?:/|of|de) ?\d+)?\W*$)")
_NOTE_PAGES = 3  # a numbered title outlasts this many missing pages
_FOOTER = re.compile(r"\d{1,3} .{1,80}(?<!\.)|.{1,80} \d{1,3}")
_SURELY_RUNNING = 8  # pages with the same line at their edge
_DIGITS = re.compile(r"\d+")


@dataclass(slots=True)
class _Title:
    span: int
    text: str  # in lower case
    rank: tuple[float, ...]
    chapter: bool
    names: set[str]  # its text, and that of the title of its rank just before it


def _find_margins(pages: Sequence[Page]) -> list[set[int]]:
    """The blocks of each page that are page numbers, or lines repeated at the edge of many pages.

    A running head counts as a title once, where it first appears. A few pages may share a real title.
    """

    def key(block: Block) -> str:
        is_note = block.chapter and block.text[0].isalpha()
        return (block.text if is_note else _DIGITS.sub("", block.text)).strip().lower()

    outer = [[block for block in page.blocks if (block.head or block.foot) and not block.subtitle] for page in pages]
    counts = Counter(text for blocks in outer for text in set(map(key, blocks)))
    least = min(max(3, len(pages) / 2), _SURELY_RUNNING)
    margins: list[set[int]] = []
    seen: set[str] = set()
    for page, blocks in zip(pages, outer, strict=True):
        margins.append(set())
        for block in blocks:
            text = key(block)
            opens = text not in seen and block.role == Role.TITLE and block.head
            if (counts[text] >= least and not opens) or _is_numbered(block, page):
                margins[-1].add(block.first)
            seen.add(text)
    return margins


def _is_numbered(block: Block, page: Page) -> bool:
    """Whether a block is the page's number, alone or at one end of its last line."""
    is_footer = block.foot and block.apart and block is page.blocks[-1]
    return bool(_PAGE_NUMBER.fullmatch(block.text) or (is_footer and _FOOTER.fullmatch(block.text)))


def count_missing(pages: Sequence[Page]) -> list[int]:
    """How many pages were left out just before each one, as printed numbers show in an excerpt.

    A web page printed to PDF can run over several sheets before its number, so a gap goes before the first of them.
    """
    missing = [0] * len(pages)
    last_at, last_number = NONE, 0
    for at, page in enumerate(pages):
        numbered = [block.text for block in page.blocks if (block.head or block.foot) and _is_numbered(block, page)]
        if found := numbered and _NUMBER.search(numbered[-1]):
            if last_at != NONE:
                missing[last_at + 1] = max(int(found[0]) - last_number - (at - last_at), 0)
            last_at, last_number = at, int(found[0])
    return missing


def link_outline(pages: Sequence[Page], starts: list[int], missing: list[int], role: Ints, edges: Ints) -> None:
    """Give every span its titles, and every table its caption. Spans are in reading order, so each has the last."""
    stack: list[_Title] = []
    subtitle = caption = NONE
    introduces = adjacent = fresh = False
    firsts, links = [0], [(NONE,) * len(_OUTLINE)]

    def note(first: int, caption: int = NONE) -> None:
        title, parent = (stack[-depth].span if len(stack) >= depth else NONE for depth in (1, 2))
        chapter = next((title.span for title in reversed(stack) if title.chapter), NONE)
        firsts.append(first)
        links.append((title, parent, chapter, subtitle, caption))

    for page, start, margin, gap in zip(pages, starts, _find_margins(pages), missing, strict=False):
        if gap:
            stack[:] = [title for title in stack if title.chapter and gap <= _NOTE_PAGES]
            subtitle = caption = NONE
        top = NONE
        parts: list[Block | Frame] = [*page.blocks, *page.frames]
        for part in sorted(parts, key=lambda part: part.first):
            first = start + part.first
            if not isinstance(part, Block):
                # A table that lists this title and the one before it is not under either.
                if stack and len(stack[-1].names) > 1 and stack[-1].names <= {e.text.lower() for e in part.entries}:
                    stack.pop()
                note(first, caption)
                adjacent = introduces = fresh = False
            elif part.first in margin:
                role[first : start + part.stop] = Role.MARGIN
                firsts.append(first)
                links.append(links[0])
                continue
            elif part.subtitle:
                note(first)
                subtitle, fresh = first, True
            elif part.role == Role.TITLE:
                # Of two titles in a row the first heads the second, unless it is the less prominent.
                names = {part.text.lower()}
                while stack and _closes(part, stack[-1], adjacent):
                    closed = stack.pop()
                    if closed.rank == part.rank:
                        names.add(closed.text)
                if adjacent and stack and stack[-1].rank == part.rank:
                    stack[-1].rank += (1,)
                    if len(stack) > 1 and stack[-2].rank == stack[-1].rank:
                        del stack[-2]
                subtitle = subtitle if fresh else NONE
                note(first)
                stack.append(_Title(first, part.text.lower(), part.rank, part.chapter, names))
                caption, adjacent = caption if introduces else NONE, True
            else:
                note(first)
                adjacent = fresh = False
                if part.introduces or not part.footnote:
                    caption, introduces, subtitle = first, part.introduces, NONE
            if top == NONE:
                top = first
        edges[start : start + len(page.text), Edge.PAGE_TOP] = top
    lengths = np.diff(np.array([*firsts, len(role)]))
    edges[:, _OUTLINE] = np.repeat(np.array(links, np.int32), lengths, axis=0)


def _closes(title: Block, earlier: _Title, adjacent: bool) -> bool:
    if earlier.chapter != title.chapter:
        return title.chapter or title.rank[0] > earlier.rank[0]
    return title.rank > earlier.rank or (title.rank == earlier.rank and not adjacent)
