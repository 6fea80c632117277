"""Logs as JSON lines or as text. They carry ids and counts, and never a document's text or name."""

import json
import logging
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from spangraph_server.settings import Settings

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message", "data"}


def trace(error: BaseException, with_message: bool = False) -> str:
    """Where an exception arose. Its message is left out, since it may quote a document."""
    message = f": {error}" if with_message or isinstance(error, OSError) else ""
    notes = "".join(f"\n{note}" for note in getattr(error, "__notes__", ()))
    return f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}{message}{notes}"


class Formatter(logging.Formatter):
    def __init__(self, as_json: bool, with_messages: bool) -> None:
        super().__init__()
        self._as_json = as_json
        self._with_messages = with_messages

    def format(self, record: logging.LogRecord) -> str:
        facts: dict[str, Any] = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if request := request_id.get():
            facts["request"] = request
        error = trace(record.exc_info[1], self._with_messages) if record.exc_info and record.exc_info[1] else None
        moment, level = datetime.fromtimestamp(record.created, UTC), record.levelname.lower()
        if self._as_json:
            line = {"time": moment.isoformat(timespec="milliseconds"), "level": level, "message": record.getMessage()}
            return json.dumps(line | facts | ({"error": error} if error else {}), default=str)
        pairs = "".join(f" {name}={value}" for name, value in facts.items())
        return f"{moment.astimezone():%X} {level:7} {record.getMessage()}{pairs}" + (f"\n{error}" if error else "")


def set_up_logs(settings: Settings) -> None:
    as_json = settings.log_format == "json" or (settings.log_format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(as_json, with_messages=settings.log_level == "debug"))
    logging.basicConfig(handlers=[handler], level=max(logging.WARNING, _level(settings)), force=True)
    logging.getLogger("spangraph_server").setLevel(_level(settings))


def _level(settings: Settings) -> int:
    return logging.getLevelNamesMapping()[settings.log_level.upper()]
