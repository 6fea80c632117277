"""Which problem an exception is. Requests and jobs both report their failures through this."""

import asyncio
import errno

from sqlalchemy import exc

from spangraph.errors import InputError, UnusablePdf
from spangraph_server.jobs.processes import Cancelled, Crashed
from spangraph_server.problems import Problem

DATABASE_FULL = ("SQLITE_FULL", "53100")


def as_problem(error: BaseException) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, UnusablePdf):
        return Problem(error.code, error.detail)
    if isinstance(error, InputError):
        return Problem("invalid_request", str(error))
    if _is_out_of_space(error):
        return Problem("storage_full", "The server's disk is full. Free some space, then send the file again.")
    if isinstance(error, exc.IntegrityError):
        return Problem("conflict", "Another request changed the same thing at the same time. Try again.")
    if isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError):
        return Problem("unavailable", "The database cannot be reached. Try again shortly.")
    if isinstance(error, OSError):
        return Problem("unavailable", "Storage cannot be reached, or a stored file is missing. Try again shortly.")
    if isinstance(error, Cancelled | asyncio.CancelledError):
        return Problem("unavailable", "The server is stopping. Stored documents are safe; try again shortly.")
    if isinstance(error, Crashed):
        return Problem("unavailable", f"A worker process {error}. Try again.")
    return Problem("internal_error", "Something went wrong in the server. Its log has the cause.")


def _is_out_of_space(error: BaseException) -> bool:
    if isinstance(error, exc.DBAPIError):
        return any(getattr(error.orig, name, None) in DATABASE_FULL for name in ("sqlite_errorname", "sqlstate"))
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
