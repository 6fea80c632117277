"""Making text from a PDF or a user safe to show."""

import re
import unicodedata


def one_line(text: str) -> str:
    """Without line breaks, terminal escapes or marks that reorder text."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def slug(name: str) -> str:
    """A file's stem that needs no quoting in a path, a link or a spreadsheet."""
    return re.sub(r"[^\w-]+", "_", re.sub(r"(?i)\.pdf$", "", name))[:50].strip("_-") or "report"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
