"""What can go wrong with a request, each with a stable code and its HTTP status."""

from spangraph.errors import InputError

STATUS = {
    "unauthorized": 401,
    "forbidden_origin": 403,
    "not_found": 404,
    "not_ready": 409,
    "conflict": 409,
    "in_use": 409,
    "gone": 410,
    "invalid_request": 422,
    "not_pdf": 422,
    "damaged": 422,
    "password_required": 422,
    "no_text": 422,
    "too_large": 422,
    "overloaded": 429,
    "internal_error": 500,
    "unavailable": 503,
    "storage_full": 507,
}


class Problem(InputError):
    """`detail` names the cause and the remedy. It may quote a request, but never a document."""

    def __init__(self, code: str, detail: str, status: int | None = None) -> None:
        super().__init__(code, detail, status)  # all three, so that it survives the trip back from a worker process
        self.code = code
        self.detail = detail
        self.status = status or STATUS[code]

    def __str__(self) -> str:
        return self.detail


def unknown_document(document: str) -> Problem:
    return Problem("not_found", f"There is no document {document[:80]!r}. List the documents to see their ids.")


def upload_too_large(megabytes: float) -> Problem:
    remedy = "Split it, or raise SPANGRAPH_MAX_UPLOAD_MB"
    return Problem("too_large", f"The file is larger than {megabytes:g} MB. {remedy}.", 413)
