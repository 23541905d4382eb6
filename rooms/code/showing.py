"""A run as a message."""

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from rooms.code.artifacts import DAYS_KEPT
from rooms.models import CodeRun, Message

LONGEST_SHOWN = 10_000


def show(message: Message) -> tuple[bool, str]:
    """Whether it is still to change, and its HTML. A fork's copy has the code and no run."""
    run: CodeRun | None = getattr(message, "code_run", None)
    context: dict[str, object] = {"message": message, "run": run}
    if run and not run.unfinished:
        files = list(run.artifacts.all()) if run.files_kept else []
        context |= {
            "stdout": _abridged(run.stdout),
            "stderr": _abridged(run.stderr),
            "error": run.error and _(run.error),
            "files": files,
            "expired": len(files) < run.files_kept,
            "days": DAYS_KEPT,
        }
    return bool(run and run.unfinished), render_to_string("code/message.html", context)


def _abridged(output: str) -> str:
    if len(output) <= LONGEST_SHOWN:
        return output
    half = LONGEST_SHOWN // 2
    gap = _("[%d characters are not shown]") % (len(output) - LONGEST_SHOWN)
    return f"{output[:half]}\n{gap}\n{output[-half:]}"
