"""The lines outside tables: paragraphs, titles, and the remarks under titles."""

import re
from dataclasses import dataclass
from itertools import pairwise

from spangraph.layout.document import Role
from spangraph.layout.figures import names_period, names_scale
from spangraph.layout.pieces import MARK, WORDS, Line, Piece, join, step
from spangraph.layout.wording import ends_sentence, is_continuation, is_enumerator, is_listed, is_unfinished

_CHAPTER = re.compile(r"(?:(?:note|nota|item) ?\w{1,3}\b|\(?\d{1,2}[.):]? ?[-–—]? ?[^\W\d])", re.I)
_PERIOD_LINE = re.compile(r"(?:for the|as (?:of|at)|at|(?:\w+ ){0,4}(?:months?|weeks|years?|quarters?) end)", re.I)
_INTRODUCES = re.compile(r"\b(?:follow(?:s|ing)|tables?|below)\b", re.I)
_COMPANY = re.compile(r"\b(?:inc|corp|corporation|company|plc|ltd|limited|s\.a|subsidiar(?:ies|y companies))\.?$", re.I)
_LONGEST_TITLE = 130  # characters on a line


@dataclass(slots=True)
class Block:
    """A paragraph or a title, as the document's outline needs it."""

    first: int  # its first span
    stop: int  # past its last
    role: Role
    text: str  # of a title or of a line that could be a running head
    rank: tuple[float, ...] = ()  # of a title: the greater heads the lesser
    chapter: bool = False  # a numbered title
    subtitle: bool = False
    introduces: bool = False  # a paragraph that announces a table
    footnote: bool = False
    head: bool = False  # near the top of the page, with no paragraph or table above it
    foot: bool = False  # likewise near its bottom
    apart: bool = False  # of a block at the foot: a blank line or more lies above it


def read_prose(lines: list[Line], left: float, right: float, size: float) -> list[Block]:
    """The blocks of a run of lines, in a panel that reaches from `left` to `right` and is mostly set in `size`."""
    groups: list[Line] = []
    for line in lines:
        if groups and _continues(groups[-1], line, right):
            groups[-1] += line
        else:
            groups.append(line[:])
    blocks: list[Block] = []
    for group in groups:
        block = _describe(group, left, right, size)
        if block.role == Role.TITLE and blocks and blocks[-1].role == Role.TITLE and _COMPANY.search(block.text):
            block.subtitle = not block.chapter and not _COMPANY.search(blocks[-1].text)  # whose statement it is
        if block.subtitle and blocks and blocks[-1].subtitle:
            for piece in group:
                piece.block, piece.role = blocks[-1].first, block.role
            blocks[-1].stop = block.stop
            blocks[-1].text += " " + block.text
        else:
            join(group, block.role)
            blocks.append(block)
    return blocks


def _continues(group: Line, line: Line, right: float) -> bool:
    """A paragraph goes on while its lines are close, alike, and each too full for the next one's first word."""
    last, first = group[-1], line[0]
    distance = step(last, first)
    if distance < 0.8:
        return True
    if distance > 2.3 or (abs(last.size - line[-1].size) > 0.12 * last.size and not is_listed(last.text)):
        return False
    if first.sort is MARK or (len(line) > 1 and is_enumerator(first.text)):
        return False
    if is_continuation(first.text):
        return not ends_sentence(last.text) or distance < 1.6
    if distance > 1.65:
        return False
    if is_unfinished(last.text):
        return True
    if is_listed(first.text) and (ends_sentence(last.text) or last.text.endswith(":") or first.text[0] != "("):
        return False
    word = len(first.text.split(" ", 1)[0]) + 3
    full = last.x1 + (first.x1 - first.x0) * word / len(first.text) > right - 2 * last.size
    return (
        full
        and last.x1 - group[0].x0 > (16 if last.bold else 10) * last.size
        and (last.bold == first.bold or len(group) > 1 or len(last.text) > 70)
    )


def _describe(group: Line, left: float, right: float, size: float) -> Block:
    first, last = group[0], group[-1]
    block = Block(first.index, last.index + 1, Role.PROSE, "")
    lines = 1 + sum(step(a, b) > 0.8 for a, b in pairwise(group))
    short = lines <= 3 and len(group) <= 6
    text = " ".join([piece.text for piece in (group if short else group[-3:])])
    if short:
        block.text = text
    main: Piece = max(group, key=lambda piece: len(piece.text))
    prominent = all(piece.bold for piece in group if piece.sort is WORDS) or main.size > 1.12 * size
    if short and lines <= 2 and _is_subtitle(text):
        block.role, block.subtitle = Role.TITLE, True
    elif short and main.sort is WORDS and _is_title(text, lines, prominent, first.x0, last.x1, right, main.size):
        centred = first.x0 > left + 3 * size and abs(first.x0 + last.x1 - left - right) < 4 * size
        block.role = Role.TITLE
        block.chapter = (
            bool(_CHAPTER.match(text))
            and (prominent or text.isupper() or not text[0].isdigit())
            and (prominent or text[0] != "(")
        )
        block.rank = (
            round(main.size),
            block.chapter,
            main.bold,
            text.isupper(),
            centred,
            -round(0 if centred else (first.x0 - left) / size),
        )
    else:
        block.introduces = text.endswith(":") or bool(_INTRODUCES.search(text))
        block.footnote = (
            first.sort is MARK or is_enumerator(first.text) or is_listed(first.text) or main.size < 0.85 * size
        )
    return block


def _is_subtitle(text: str) -> bool:
    """Whether a line gives only the period, the scale or a remark in brackets."""
    if len(text) > _LONGEST_TITLE or is_listed(text):
        return False
    if text[0] == "(" and text[-1] == ")":
        return True
    if ends_sentence(text) or _INTRODUCES.search(text):
        return False
    if _PERIOD_LINE.match(text) and names_period(text):
        return text.count(" ") < 16
    return text.lower() == "unaudited" or (text.count(" ") < 9 and names_scale(text[:24]))


def _is_title(text: str, lines: int, prominent: bool, x0: float, x1: float, right: float, size: float) -> bool:
    if (
        is_continuation(text)
        or len(text) > lines * _LONGEST_TITLE
        or (is_listed(text) and not (prominent and text[0] == "("))
    ):
        return False
    if text.startswith(("See ", "The accompanying")):
        return False
    if prominent:
        if text.endswith(":"):
            return text.count(" ") < 12 and not _INTRODUCES.search(text)
        return not ends_sentence(text) or text.count(" ") < 5 or bool(_CHAPTER.match(text))
    if (
        lines > 1
        or text.startswith(("The ", "Note:", "Source"))
        or ends_sentence(text)
        or is_unfinished(text)
        or (x1 > right - 2 * size and x1 - x0 > 20 * size)
    ):
        return False
    return text.count(" ") < (6 if text.endswith(":") else 14) and not _INTRODUCES.search(text)
