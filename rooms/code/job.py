"""The job that runs a program. It has a queue of its own, so that grading never waits behind it."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db.models import F

from codeexec import running
from codeexec.programs import BadProgram, Result, Unavailable, UnknownLanguage
from people.models import SiteSettings
from rooms import leases, notices
from rooms.code import artifacts, runs
from rooms.database import OUTAGES, in_database
from rooms.models import CodeRun
from rooms.queues import RUN_CODE, note_failure

logger = logging.getLogger(__name__)

MOST_TRIES = 3
SECONDS_BETWEEN_LOOKS = 0.25
LONGEST_OUTPUT = 200_000


def execute(run_id: int) -> None:
    leases.hold(RUN_CODE.lease(run_id), partial(carry_out, run_id))


def carry_out(run_id: int) -> None:
    run = in_database(_begin, run_id)
    if run is None:
        return
    fail = partial(runs.finish, run, status=CodeRun.Status.FAILED)
    if run.tries > MOST_TRIES:
        in_database(partial(fail, error=notices.CODE_INTERRUPTED))
        return
    try:
        _store(run, running.execute(runs.program(run), _ended(run)))
    except OUTAGES:
        raise
    except (BadProgram, UnknownLanguage) as error:
        in_database(partial(fail, error=str(error)))
    except Exception as error:
        # The cause is for an administrator, and may name the server's own affairs.
        logger.warning("Program %s could not run: %s", run_id, error, exc_info=not isinstance(error, Unavailable))
        note_failure(RUN_CODE.function, run_id, error)
        in_database(partial(fail, error=notices.CODE_UNAVAILABLE))


def _begin(run_id: int) -> CodeRun | None:
    waiting = CodeRun.objects.filter(pk=run_id, status__in=CodeRun.UNFINISHED)
    waiting.update(status=CodeRun.Status.RUNNING, tries=F("tries") + 1)
    if run := waiting.first():
        run.network = run.network and SiteSettings.load().code_network
    return run


def _ended(run: CodeRun) -> Callable[[], bool]:
    """Whether any process has cancelled or erased it. However often that is asked, the database seldom is."""
    wanted = CodeRun.objects.filter(pk=run.pk, status__in=CodeRun.UNFINISHED)
    looked, ended = time.monotonic(), False

    def look() -> bool:
        nonlocal looked, ended
        if not ended and time.monotonic() - looked > SECONDS_BETWEEN_LOOKS:
            looked = time.monotonic()
            with suppress(*OUTAGES):
                ended = not in_database(wanted.exists)
        return ended

    return look


def _store(run: CodeRun, result: Result) -> None:
    too_long = max(len(result.stdout), len(result.stderr)) > LONGEST_OUTPUT
    kept = artifacts.keep(run, result.artifacts)
    finish = partial(
        runs.finish,
        run,
        kept,
        status=result.status,
        stdout=runs.storable(result.stdout[:LONGEST_OUTPUT]),
        stderr=runs.storable(result.stderr[-LONGEST_OUTPUT:]),
        exit_code=result.exit_code,
        seconds=result.seconds,
        error=runs.storable(result.error) or (notices.CODE_OUTPUT_CUT if too_long else ""),
        files_dropped=len(result.artifacts) - len(kept),
    )
    if not in_database(finish):
        artifacts.discard(kept)
