"""Writing that is on a page only as a picture: noticing it, and reading it with the `ocr` extra."""

import os
import threading
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from spangraph.columns import Array, Floats
from spangraph.reading import pdfium
from spangraph.reading.frames import LEAST_SKEW, moved, reframed, to_frame
from spangraph.reading.glyphs import Sheet
from spangraph.reading.pictures import Pictures
from spangraph.reading.rendering import picture
from spangraph.reading.scripts import CJK, classes, codes_of
from spangraph.reading.spacing import even_out
from spangraph.reading.words import Before, PageWords, middle_value

_FEW_CHARACTERS = 300  # as many as a stamp, a running head and a page number put on a scan
_PIXELS = 2000  # along the longer side: 180 dots an inch on a letter page, and all that the recogniser takes
_EDGES_OF_A_WORD = 300  # sharp changes from paper to ink along the rows of a 10-point word, at that resolution
_SURE = 0.8  # the recogniser's confidence, below which text is left out

_engine_lock = threading.Lock()


def unread_picture(page: pypdfium2.PdfPage, sheet: Sheet, words: PageWords, pictures: Pictures) -> Array | None:
    """The page in grey with its words erased, if what remains looks like writing."""
    if words.unread or _may_be_scanned(page, words):
        pixels = _without_words(page, words)
        # A logo or a photograph beside real text is no reason to spend seconds on a page.
        enough = _EDGES_OF_A_WORD * (50 if words.text else 1)
        if words.unread or max(_edges(pixels), _edges(pixels.T)) > enough:
            return pixels
    if not (boxes := pictures.writing(page, sheet, words)):
        return None
    pixels = _without_words(page, words)
    pasted = np.full_like(pixels, 255)
    for x0, top, x1, bottom in (np.array(boxes) * max(pixels.shape) / max(words.width, words.height)).astype(int):
        pasted[top : bottom + 1, x0 : x1 + 1] = pixels[top : bottom + 1, x0 : x1 + 1]
    return pasted


def _without_words(page: pypdfium2.PdfPage, words: PageWords) -> Array:
    pixels = picture(page, _PIXELS / max(words.width, words.height), grey=True)
    scale = max(pixels.shape) / max(words.width, words.height)
    for frame in np.unique(words.frame).tolist():
        boxes = reframed(words.box[words.frame == frame], frame, 0, words.width, words.height) * scale
        for x0, top, x1, bottom in np.maximum(boxes + np.array([-1, -1, 2, 2]), 0).astype(int).tolist():
            pixels[top:bottom, x0:x1] = 255
    return pixels


def _may_be_scanned(page: pypdfium2.PdfPage, words: PageWords) -> bool:
    if len(words.text) > _FEW_CHARACTERS or (characters := sum(map(len, words.text))) > _FEW_CHARACTERS:
        return False
    objects = raw.FPDFPage_CountObjects(page)
    if not characters:
        return bool(objects)
    images = [moved(pdfium.bounds(found), matrix) for found, matrix in pdfium.drawn(page.raw, raw.FPDF_PAGEOBJ_IMAGE)]
    area = sum(float((boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum()) for boxes in images)
    outlined = characters < _FEW_CHARACTERS / 3 and objects > 300 + characters  # text that was turned into shapes
    return area > 0.4 * words.width * words.height or outlined


def _edges(pixels: Array) -> int:
    """Counts in the rows that cross several strokes, which leaves out borders and rules."""
    sharp = np.abs(pixels[:, 2:].astype(np.int16) - pixels[:, :-2]) > 80
    in_row = np.count_nonzero(sharp[:, 1:] & ~sharp[:, :-1], axis=1)
    return int(in_row[in_row >= 12].sum())


def with_recognised(words: PageWords, pixels: Array) -> PageWords:
    """Adds the words in a picture of the page, or marks the page as unread."""
    if not has_ocr():
        return replace(words, unread=True)
    turn, result = _recognise(pixels)
    found = zip(result.boxes, result.scores, result.word_results, strict=True) if result.txts else ()
    lines = [(corners, parts) for corners, score, parts in found if score >= _SURE and parts]
    if not lines:
        return replace(words, unread=True)
    missed = sum(len(text) for text, score in zip(result.txts, result.scores, strict=True) if score < _SURE)

    scale = max(pixels.shape) / max(words.width, words.height)
    corners = np.array([corners for corners, _ in lines]) / scale  # [lines, 4, 2] clockwise from the top left
    along, height = corners[:, 1] - corners[:, 0], np.hypot(*(corners[:, 3] - corners[:, 0]).T)
    long = along[along[:, 0] > 6 * height]
    skew = middle_value(np.degrees(np.arctan2(long[:, 1], long[:, 0]))) if len(long) else 0.0
    frame = float(np.float32((turn + round(skew, 2) * (abs(skew) > LEAST_SKEW)) % 360))
    level = np.linalg.inv(to_frame(turn, words.width, words.height)) @ to_frame(frame, words.width, words.height)

    # The detector pads its boxes, by an amount that varies.
    usual = middle_value(height)
    sizes = 0.75 * np.where((height > 0.6 * usual) & (height < 1.4 * usual), usual, height)
    boxes = [_word_boxes(parts, level, scale, size) for (_, parts), size in zip(lines, sizes.tolist(), strict=True)]
    text = [part[0].replace(" ", "") or "\ufffd" for _, parts in lines for part in parts]
    before = np.concatenate(
        [np.where(np.abs(box[:, 0] - np.roll(box[:, 2], 1)) > 0.01, Before.SPACE, Before.NOTHING) for box in boxes]
    )
    plain = np.zeros(len(text), bool)
    return replace(
        words,
        unread=missed > 0.05 * sum(map(len, text)),
        text=words.text + text,
        box=np.concatenate([words.box, *boxes], dtype=np.float32),
        frame=np.append(words.frame, np.full(len(text), frame, np.float32)),
        bold=np.append(words.bold, plain),
        monospaced=np.append(words.monospaced, plain),
        before=np.append(words.before, before),
    )


def _word_boxes(parts: Any, level: Floats, scale: float, size: float) -> Floats:
    points = np.array([corners for _, _, corners in parts]) / scale @ level[:2, :2] + level[2, :2]
    top = np.full(len(points), points[..., 1].mean() - size / 2)
    box = np.column_stack([points[..., 0].min(axis=1), top, points[..., 0].max(axis=1), top + size])
    ideograph = classes(codes_of("".join(text[:1] or " " for text, _, _ in parts))) & CJK > 0  # they come one by one
    even_out(box, np.where(ideograph[1:] | ideograph[:-1], 0, 0.25))
    return box


def _recognise(pixels: Array) -> tuple[int, Any]:
    """The direction of the writing, and what the engine finds once the picture is turned to suit."""

    def attempt(turn: int) -> tuple[int, Any]:
        with _engine_lock:
            return turn, _engine()(np.ascontiguousarray(np.rot90(pixels, turn // 90)), return_word_box=True)

    def sure_characters(tried: tuple[int, Any]) -> int:
        return sum(
            len(text) for text, score in zip(tried[1].txts or (), tried[1].scores or (), strict=False) if score > 0.9
        )

    _, result = first = attempt(0)
    if not result.txts:
        return first
    width, height = np.ptp(result.boxes, axis=1).sum(axis=0)
    if height > width:
        return max(attempt(270), attempt(90), key=sure_characters)
    if sum(result.scores) < 0.85 * len(result.scores):
        return max(first, attempt(180), key=sure_characters)
    return first


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None and find_spec("onnxruntime") is not None


@cache
def _engine() -> Any:
    """Its models are in its wheel. It keeps to one thread, because pages are spread over processes."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or ONNX Runtime reports its use to Microsoft
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
