"""Picks as `spangraph track` is given them: words, a file of words, or a tracker that was exported as JSON."""

import json
from pathlib import Path
from typing import Any

from spangraph.errors import InputError

MOST_BYTES = 1 << 20  # of a file of words: thousands of picks


def _read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as plain text or CSV, in UTF-8.")
    return text


def read_texts(path: Path) -> list[str]:
    """One pick on each line. The quotes and empty cells that a spreadsheet adds to a column are dropped."""
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is larger than 1 MB. Give a text file with one pick on each line.")
    lines = (" ".join(line.split()).strip(" ,;|") for line in _read_text(path).splitlines())
    unquoted = (line[1:-1].replace('""', '"').strip() if line[:1] == line[-1:] == '"' else line for line in lines)
    texts = [text for text in unquoted if any(map(str.isalnum, text)) and not text.lower().startswith("sep=")]
    if not texts:
        raise InputError(f"{path} holds no picks. Write one on each line, such as: total net sales")
    return texts


def read_tracker(path: Path) -> tuple[str, list[dict[str, Any]]]:
    """Its name, and its picks with their reviews as `places` for /v1/track."""
    try:
        saved = json.loads(_read_text(path))
        names = {document["id"]: document["name"] for document in saved["documents"]}

        def anchor(span: dict[str, Any] | None) -> dict[str, Any] | None:
            if span is None:
                return None
            place = {key: span[key] for key in ("document", "page", "bbox", "text")}
            return place | {
                "name": names.get(span["document"], span["document"]),
                "is_number": span["value"] is not None,
            }

        places = [
            {
                "label": series["label"],
                "qualifier": series["qualifier"],
                "anchor": anchor(series["span"]),
                "doubt": series["notice"] if series["span"] else None,
                "reviews": {
                    point["document"]: {"verdict": point["review"], "anchor": anchor(point["match"])}
                    for point in series["points"]
                    if point["review"]
                },
            }
            for series in saved["series"]
        ]
        if lost := [place["label"] for place in places if place["anchor"] is None]:
            raise InputError(f"The pick {lost[0]!r} had no report when {path} was saved. Remove it, or export again.")
        return str(saved.get("name") or path.stem), places
    except InputError:
        raise
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise InputError(f"{path} is not a tracker. Give a JSON file that spangraph exported.") from None
