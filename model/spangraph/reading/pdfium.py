"""Access to pdfium: one thread at a time, and many small calls at little cost each."""

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from spangraph.columns import Array, Bools, Floats, Ints
from spangraph.errors import InputError, UnusablePdf
from spangraph.reading.frames import moved

# pdfium is not thread-safe, even across documents. Every call into it, closing included, holds this lock.
LOCK = threading.RLock()

Handle = Any  # a ctypes pointer to one of pdfium's objects

INVISIBLE = raw.FPDF_TEXTRENDERMODE_INVISIBLE  # as the text layer of a scan is drawn

_SLOT = 64  # bytes that one call may write
_SLOTS = 4096
_UNMOVED = np.eye(3)
_scratch = ctypes.create_string_buffer(_SLOT * _SLOTS)


def open_pdf(data: bytes, password: str | None = None) -> pypdfium2.PdfDocument:
    """Opens a file, or raises `UnusablePdf`. The caller holds `LOCK` and closes the document."""
    try:
        pdf = pypdfium2.PdfDocument(data, password or None)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            cause = "The password does not open this PDF." if password else "The PDF is protected by a password."
            raise UnusablePdf("password_required", f"{cause} Give the password that a viewer asks for.") from None
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise UnusablePdf(
                "password_required",
                "The PDF is locked by a certificate or by rights management. Save an unprotected copy and use that.",
            ) from None
        raise UnusablePdf(
            "damaged", "The PDF is damaged, cut short or has no pages. Download or export it again."
        ) from None
    if pdf.get_formtype() in (raw.FORMTYPE_ACRO_FORM, raw.FORMTYPE_XFA_FOREGROUND):
        pdf.init_forms()  # draws the values of fields that the file stores without an appearance
    return pdf


@contextmanager
def opened(data: bytes, password: str | None = None) -> Iterator[pypdfium2.PdfDocument]:
    with LOCK:
        pdf = open_pdf(data, password)
        try:
            yield pdf
        finally:
            pdf.close()


def require_page(pdf: pypdfium2.PdfDocument, number: int) -> None:
    if not 1 <= number <= len(pdf):
        raise InputError(f"There is no page {number}: the PDF has pages 1 to {len(pdf)}.")


@cache
def _bare(name: str, result: Any) -> Callable[..., Any]:
    """A function without pypdfium2's argument checks, which cost several times what these small calls do."""
    return ctypes.PYFUNCTYPE(result)(ctypes.cast(getattr(raw, name), ctypes.c_void_p).value or 0)


class Address(ctypes.c_void_p):
    """A pointer that stays one when a call returns it, so that it can be passed on without conversion."""


def each(name: str, result: Any, handle: Handle, indexes: Iterable[int | ctypes.c_ulong]) -> list[Any]:
    """What `name(handle, index)` returns for each index."""
    return list(map(_bare(name, result), repeat(ctypes.byref(handle.contents)), indexes))


def of_each(name: str, result: Any, handles: Iterable[Address]) -> list[Any]:
    """What `name(handle)` returns for each handle."""
    return list(map(_bare(name, result), handles))


@cache
def _slots(offset: int) -> list[Any]:
    return [ctypes.byref(_scratch, _SLOT * i + offset) for i in range(_SLOTS)]


def _written(name: str, handle: Handle | None, items: Sequence[Any], dtype: str, width: int, *outputs: Any) -> Array:
    """What `name(handle, item, *outputs)`, or `name(item, *outputs)`, writes for each item, as [items, width]."""
    call, first = _bare(name, None), [] if handle is None else [repeat(ctypes.byref(handle.contents))]
    written = np.frombuffer(memoryview(_scratch), dtype).reshape(_SLOTS, -1)[:, :width]
    values = np.empty((len(items), width), dtype)
    for start in range(0, len(items), _SLOTS):
        batch = items[start : start + _SLOTS]
        ctypes.memset(_scratch, 0, _SLOT * len(batch))  # a call that fails writes nothing
        deque(map(call, *first, batch, *outputs, strict=False), maxlen=0)
        values[start : start + _SLOTS] = written[: len(batch)]
    return values


def loose_boxes(chars: Handle, indexes: Sequence[int]) -> Floats:
    """[indexes, 4] left, top, right and bottom in the PDF's own coordinates, which run upwards."""
    return _written("FPDFText_GetLooseCharBox", chars, indexes, "f4", 4, _slots(0))


def matrices(chars: Handle, indexes: Sequence[int]) -> Floats:
    return _written("FPDFText_GetMatrix", chars, indexes, "f4", 6, _slots(0))


def origins(chars: Handle, indexes: Sequence[int]) -> Floats:
    return _written("FPDFText_GetCharOrigin", chars, indexes, "f8", 2, _slots(0), _slots(8))


def font_names(chars: Handle, indexes: Sequence[int]) -> list[bytes]:
    outputs = _slots(0), repeat(ctypes.c_ulong(_SLOT)), repeat(None)
    names: list[bytes] = _written("FPDFText_GetFontInfo", chars, indexes, f"S{_SLOT}", 1, *outputs)[:, 0].tolist()
    return names


def text_objects(chars: Handle, indexes: Sequence[int]) -> Ints:
    """A number for each character, the same for those that one operator draws."""
    return np.array(each("FPDFText_GetTextObject", ctypes.c_size_t, chars, indexes), np.uint64)


def bounds(items: Sequence[Address]) -> Floats:
    """[items, 4] left, bottom, right and top in the space that holds the objects."""
    return _written("FPDFPageObj_GetBounds", None, items, "f4", 4, *map(_slots, (0, 4, 8, 12)))


def is_filled(paths: Sequence[Address]) -> Bools:
    return _draw_modes(paths)[:, 0].astype(bool)


def is_stroked(paths: Sequence[Address]) -> Bools:
    return _draw_modes(paths)[:, 1].astype(bool)


def _draw_modes(paths: Sequence[Address]) -> Ints:
    return _written("FPDFPath_GetDrawMode", None, paths, "i4", 2, _slots(0), _slots(4))


def fill_colours(items: Sequence[Address]) -> Ints:
    """[items, 4] red, green, blue and opacity, out of 255."""
    return _written("FPDFPageObj_GetFillColor", None, items, "i4", 4, *map(_slots, (0, 4, 8, 12)))


def text_colours(chars: Handle, indexes: Sequence[int]) -> Ints:
    return _written("FPDFText_GetFillColor", chars, indexes, "i4", 4, *map(_slots, (0, 4, 8, 12)))


def set_active(items: Iterable[Address], is_active: bool) -> None:
    """An object that is not active is not drawn."""
    deque(map(_bare("FPDFPageObj_SetIsActive", None), items, repeat(int(is_active))), maxlen=0)


def matrix_of(item: Handle) -> Floats:
    """[3, 3] that takes rows of (x, y, 1) from an object's own space to that of the page or form which holds it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return np.array([[matrix.a, matrix.b, 0], [matrix.c, matrix.d, 0], [matrix.e, matrix.f, 1]])


class _Objects(NamedTuple):
    """Some objects that a page or a form draws one after another."""

    items: list[Address]
    kinds: Ints
    to_page: Floats  # [3, 3] from their space to the page's


def _objects(page: Handle, last: int | None) -> Iterator[_Objects]:
    """In the order of drawing, with a form's objects in its place. `last` keeps that many of each holder."""

    def listed(name: str, holder: Handle, count: int, to_page: Floats) -> Iterator[_Objects]:
        numbers = range(0 if last is None else max(0, count - last), count)
        items = each(name, Address, holder, numbers if holder is page else map(ctypes.c_ulong, numbers))
        kinds = np.array(of_each("FPDFPageObj_GetType", ctypes.c_int, items), np.intp)
        start = 0
        for i in np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_FORM).tolist():
            yield _Objects(items[start:i], kinds[start:i], to_page)
            form, start = ctypes.cast(items[i], raw.FPDF_PAGEOBJECT), i + 1
            inner = matrix_of(form) @ to_page
            yield from listed("FPDFFormObj_GetObject", form, raw.FPDFFormObj_CountObjects(form), inner)
        yield _Objects(items[start:], kinds[start:], to_page)

    return listed("FPDFPage_GetObject", page, raw.FPDFPage_CountObjects(page), _UNMOVED)


def drawn(page: Handle, kind: int, last: int | None = None) -> Iterator[tuple[list[Address], Floats]]:
    """The objects of one kind on a page and in each of its forms, with the matrix from their space to the page's."""
    for items, kinds, to_page in _objects(page, last):
        if found := [items[i] for i in np.flatnonzero(kinds == kind).tolist()]:
            yield found, to_page


def stacked(page: Handle, last: int | None) -> tuple[list[Address], Ints, Floats]:
    """A page's objects from the bottom up, their kinds, and their `bounds` on the page, which are empty for text."""
    groups = list(_objects(page, last))
    boxes = [np.zeros((len(group.items), 4), np.float32) for group in groups]
    for (items, kinds, to_page), box in zip(groups, boxes, strict=True):
        if at := np.flatnonzero(kinds != raw.FPDF_PAGEOBJ_TEXT).tolist():
            own = bounds([items[i] for i in at])
            box[at] = own if to_page is _UNMOVED else moved(own, to_page)
    items = [item for group in groups for item in group.items]
    return items, np.concatenate([group.kinds for group in groups]), np.concatenate(boxes)


def points_of(segments: Iterable[Handle]) -> Floats:
    """[segments, 3] where each segment of a path ends, as (x, y, 1)."""
    x, y, points = ctypes.c_float(), ctypes.c_float(), []
    for segment in segments:
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((x.value, y.value, 1.0))
    return np.array(points).reshape(-1, 3)
