"""Pictures of pages."""

import io

import pypdfium2 as pdfium


def render_page(data: bytes, number: int, scale: float, clip: tuple[float, float, float, float] | None = None) -> bytes:
    """A PNG of a page, or of the box `clip` on it, at `scale` pixels a point."""
    with pdfium.PdfDocument(data) as pdf:
        page = pdf[number - 1]
        width, height = page.get_size()
        x0, top, x1, bottom = clip or (0, 0, width, height)
        crop = (max(x0, 0), max(height - bottom, 0), max(width - x1, 0), max(top, 0))
        out = io.BytesIO()
        page.render(scale, crop=crop).to_pil().save(out, "PNG", compress_level=1)
        return out.getvalue()
