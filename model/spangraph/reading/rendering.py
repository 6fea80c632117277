"""Pictures of pages."""

import io
import math
from contextlib import closing

import pypdfium2

from spangraph.columns import Array
from spangraph.errors import InputError, UnusablePdf
from spangraph.reading.pdfium import opened, require_page

MOST_PIXELS = 25_000_000
_LONGEST_SIDE = 16_000  # pixels
_LARGEST_SCALE = 32

Box = tuple[float, float, float, float]


def render_page(data: bytes, number: int, scale: float, clip: Box | None = None) -> bytes:
    """A PNG of a page, or of the box `clip` on it, at `scale` pixels a point or as many as `MOST_PIXELS` allows."""
    from PIL import Image

    if not scale > 0:
        raise InputError(f"The scale is {scale}, and must be above 0.")
    with opened(data) as pdf:
        require_page(pdf, number)
        try:
            with closing(pdf[number - 1]) as page:
                pixels = picture(page, scale, clip)
        except pypdfium2.PdfiumError:
            raise UnusablePdf("damaged", f"Page {number} is damaged. Download or export the PDF again.") from None
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG", compress_level=1)  # higher levels take longer than drawing does
    return png.getvalue()


def picture(page: pypdfium2.PdfPage, scale: float, clip: Box | None = None, grey: bool = False) -> Array:
    """[height, width, 3] in RGB, or [height, width] in grey. The caller holds pdfium's lock."""
    width, height = page.get_size()
    x0, top, x1, bottom = clip or (0, 0, width, height)
    x0, top, x1, bottom = max(x0, 0), max(top, 0), min(x1, width), min(bottom, height)
    if not (x1 > x0 and bottom > top):
        raise InputError(f"The box {clip} holds no part of the page, which is {width:g} by {height:g} points.")
    fits = math.sqrt(MOST_PIXELS / ((x1 - x0) * (bottom - top)))
    scale = min(scale, _LARGEST_SCALE, fits, _LONGEST_SIDE / max(x1 - x0, bottom - top))
    # Margins a pixel short, because pypdfium2 rounds them up and refuses a picture of no size.
    margins = [max(margin - 1 / scale, 0) for margin in (x0, height - bottom, width - x1, top)]
    with closing(page.render(scale, crop=margins, grayscale=grey, rev_byteorder=not grey)) as bitmap:
        pixels: Array = bitmap.to_numpy()
        return pixels.reshape(pixels.shape[:2]).copy() if grey else pixels[..., :3].copy()
