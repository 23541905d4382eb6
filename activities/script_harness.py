"""Runs one activity script. This file is copied into the sandbox, and is never imported by the site.

It reads {source, metadata, answer} as JSON on standard input, and writes {metadata, result} or {error} on standard
output. Whatever the script prints goes to standard error.
"""

import json
import os
import site
import sys
from typing import Any

FILENAME = "<script>"


class Unusable(Exception):
    """The script ran, but what it left cannot be kept."""


def plain(value: Any, where: str) -> Any:
    """`value` in JSON's own types. `where` names it for the script's author."""
    if type(value).__module__.partition(".")[0] == "numpy" and hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {plain_key(key, where): plain(item, f"{where}[{key!r}]") for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, f"{where}[{index}]") for index, item in enumerate(value)]
    if isinstance(value, float) and not abs(value) < float("inf"):
        raise Unusable(f"{where} is {value}, which JSON cannot hold. Use None or text.")
    if value is None or isinstance(value, str | int | float):
        return value
    raise Unusable(
        f"{where} is of type {type(value).__name__}, which JSON cannot hold. "
        "Convert it with str(), int(), float() or list()."
    )


def plain_key(key: Any, where: str) -> Any:
    if isinstance(key, tuple):
        raise Unusable(f"{where} has the key {key!r}, which JSON cannot hold. Use text for keys.")
    return plain(key, f"A key of {where}")


def describe(error: BaseException, source: str) -> str:
    """The error, and the line of the script that led to it."""
    number, message = None, str(error)
    frame = error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename == FILENAME:
            number = frame.tb_lineno
        frame = frame.tb_next
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        number, message = error.lineno, error.msg
    if isinstance(error, MemoryError):
        message = "it asked for more memory than a script may use"
    what = f"{type(error).__name__}: {message[:1000]}".removesuffix(": ")
    if not number:
        return f"The script failed: {what}"
    line = "".join(source.split("\n")[number - 1 : number]).strip()[:200]
    return f"The script failed at line {number}: {what}\n    {line}"


def run(source: str, metadata: dict[str, Any], answer: str) -> dict[str, Any]:
    metadata["user_response"] = answer
    names = {"__name__": "__main__", "metadata": metadata, "script_result": None}
    names |= {"user_input": answer, "user_response": answer}
    try:
        exec(compile(source, FILENAME, "exec"), names)
    except SystemExit as stop:
        if stop.code not in (None, 0):
            raise
    result = names.get("script_result")
    if not isinstance(result, dict | None):
        raise Unusable(f"script_result must be a dict or None, but is of type {type(result).__name__}.")
    metadata.pop("user_response", None)
    try:
        return {"metadata": plain(metadata, "metadata"), "result": plain(result, "script_result")}
    except RecursionError:
        raise Unusable("metadata or script_result contains itself, or is nested too deeply.") from None


def main() -> None:
    request = json.load(sys.stdin)
    replies, process = os.fdopen(os.dup(1), "w"), os.getpid()
    os.dup2(2, 1)
    site.setquit()  # exit() and quit()
    try:
        reply = json.dumps(run(**request))
    except Unusable as error:
        reply = json.dumps({"error": str(error)})
    except BaseException as error:
        reply = json.dumps({"error": describe(error, request["source"])})
    if os.getpid() == process:  # a script that forked gets here more than once
        replies.write(reply)
        replies.close()
    os._exit(0)  # without waiting for the script's threads, or for libraries to unload


if __name__ == "__main__":
    main()
