"""Faults in what a user supplied. Each message names the cause and the remedy."""

from typing import Literal

PdfFault = Literal["not_pdf", "damaged", "password_required", "no_text", "too_large"]


class InputError(ValueError):
    """Input that spangraph cannot use."""


class UnusablePdf(InputError):
    """A file that cannot be read as a PDF with text, with a stable code for programs."""

    def __init__(self, code: PdfFault, detail: str) -> None:
        super().__init__(code, detail)  # both, so that it survives the trip back from a worker process
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
