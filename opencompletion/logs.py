"""How the site's processes log, and how answers, keys and secret addresses are kept out of it."""

import json
import logging
import os
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

OURS = ("opencompletion", "reports", "rooms", "mastery", "activities", "codeexec", "people")
# Errors whose messages quote nobody, by name because this module is read before any app is.
QUOTABLE = {
    "activities.llm.gateway.ModelUnavailable",
    "activities.llm.wire.WireFault",
    "redis.exceptions.ConnectionError",
    "redis.exceptions.TimeoutError",
}
QUOTES_IN_BRACKETS = "codeexec.programs.Unavailable"  # What Unsandbox said, which may repeat the program.
WITHHELD = "[withheld]"


def configuration(env: environ.Env) -> dict[str, Any]:
    formats = {"json": JsonLines, "text": ReadableLines}
    chosen = env.str("LOG_FORMAT", "").strip().lower() or ("text" if sys.stderr.isatty() else "json")
    if chosen not in formats:
        raise ImproperlyConfigured("LOG_FORMAT must be json or text.")
    threading.excepthook = _log_thread_death
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"lines": {"()": formats[chosen]}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
        "root": {"handlers": ["stderr"], "level": env.str("LOG_LEVEL", "").strip().upper() or "WARNING"},
        "loggers": {"django": {"handlers": [], "level": "ERROR"}},
    }


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))


class ReadableLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {fields['message']}"
        if "route" in fields:
            line += f" ({fields['method']} {fields['route']})"
        return f"{line}\n{fields['traceback']}" if "traceback" in fields else line


def describe(error: BaseException) -> str:
    """Its type, and as much of its cause as cannot hold anybody's words."""
    kinds = {f"{kind.__module__}.{kind.__qualname__}" for kind in type(error).__mro__}
    if kinds & QUOTABLE:
        cause = str(error)
    elif QUOTES_IN_BRACKETS in kinds:
        cause = str(error).partition(" (")[0]
    elif type(error).__module__ == "builtins" and isinstance(error, OSError) and isinstance(error.errno, int):
        cause = os.strerror(error.errno)
    else:
        driver = error.__cause__ or error  # Django wraps the database driver's error.
        cause = getattr(driver, "sqlite_errorname", "") or getattr(driver, "sqlstate", "")
    return f"{type(error).__name__}: {cause}" if cause else type(error).__name__


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "process": record.process,
        "source": f"{record.filename}:{record.lineno}",
        "message": _message(record),
    }
    # The pattern stands for the path, which can hold a join code or a sign-in token.
    if match := getattr(getattr(record, "request", None), "resolver_match", None):
        fields |= {"method": vars(record)["request"].method, "route": f"/{match.route}"}
    if status := getattr(record, "status_code", None):
        fields |= {"status": status, "message": f"A request ended with HTTP {status}"}
    if record.exc_info and (error := record.exc_info[1]):
        fields |= {"error": describe(error), "traceback": "\n".join(_traceback(error, set()))}
    return fields


def _message(record: logging.LogRecord) -> str:
    """Our own calls are trusted with text. A library keeps only its fixed wording and its numbers."""
    ours = record.name.partition(".")[0] in OURS
    if not isinstance(record.msg, str):
        return str(_shown(record.msg, ours))
    if not (ours or _is_literal(record.msg)):
        return WITHHELD
    if not record.args:
        return record.msg
    try:
        if isinstance(record.args, Mapping):
            return record.msg % {name: _shown(value, ours) for name, value in record.args.items()}
        return record.msg % tuple(_shown(value, ours) for value in record.args)
    except (TypeError, ValueError, KeyError):  # `logging` would report this by printing the arguments.
        return record.msg


def _is_literal(message: str) -> bool:
    """Written out in a function that is now running, and so not put together from data."""
    return any(message in frame.f_code.co_consts for frame, _line in traceback.walk_stack(sys._getframe()))


def _shown(value: object, trusted: bool) -> object:
    if isinstance(value, BaseException):
        return describe(value)
    return value if trusted or value is None or isinstance(value, int | float) else WITHHELD


def _traceback(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for cause in (earlier, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
        if cause and id(cause) not in seen:
            yield from _traceback(cause, seen)
            yield "That led to:"
    yield "Traceback (most recent call last):"
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield f'  File "{frame.f_code.co_filename}", line {line}, in {frame.f_code.co_name}'
    yield describe(error)


def _log_thread_death(death: threading.ExceptHookArgs) -> None:
    """Python's own hook would print the error's message."""
    if not isinstance(death.exc_value, SystemExit):
        logging.getLogger(__name__).error("A thread died", exc_info=death.exc_value)
