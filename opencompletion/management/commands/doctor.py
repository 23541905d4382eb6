import shutil
import sys
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import Error as DatabaseError
from django.db import connection

from activities.llm import endpoints, gateway
from activities.llm.builtin import process as builtin
from codeexec import running, sandbox
from opencompletion import health, secret_key
from people import configuration, mail
from people.database import prepare

OK, NOTE, FAULT = "ok", "note", "FAULT"
Finding = tuple[str, str, str]  # the part, its verdict, and what to know or do


class Command(BaseCommand):
    help = "Check each part of the site, and say how to fix what is wrong."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        faulty = False
        for part, verdict, detail in findings():
            self.stdout.write(f"{part:<10} {verdict:<6} {' '.join(detail.split())}")
            self.stdout.flush()
            faulty |= verdict == FAULT
        if faulty:
            sys.exit(1)


def findings() -> Iterator[Finding]:
    yield database()
    if settings.S3_BUCKET:
        yield bucket()
    yield from redis_and_workers()
    configuration.refresh()
    if endpoints.outside():
        for name, endpoint in endpoints.configured().items():
            yield judge(name, gateway.check(endpoint), f"“{endpoint.model}” answers")
    else:
        yield builtin_model()
    yield from programs()
    if mail.is_set_up():
        yield judge("Email", mail.fault(), "accepts a connection; the settings page can send a test message")
    else:
        yield "Email", NOTE, "not set up, so nobody can sign in by emailed code. Use the settings page or EMAIL_HOST."


def judge(part: str, fault: str | None, otherwise: str) -> Finding:
    return (part, FAULT, fault) if fault else (part, OK, otherwise)


def database() -> Finding:
    try:
        prepare()
        if fault := secret_key.fault(record=False):
            return "Database", FAULT, fault
    except DatabaseError as error:
        return "Database", FAULT, health.describe_database_error(error)
    return "Database", OK, f"{connection.display_name}, {connection.settings_dict['NAME']}"


def bucket() -> Finding:
    from opencompletion import s3  # Its packages are optional.

    return judge("Files", s3.fault(), f"the bucket {settings.S3_BUCKET} takes, gives back and deletes a file")


def redis_and_workers() -> Iterator[Finding]:
    if fault := health.redis_fault():
        yield "Redis", FAULT, fault
        yield "Workers", FAULT, "cannot be reached without Redis. Fix that first."
        return
    if settings.PRIVATE_REDIS and not shutil.which("redis-server"):
        yield "Redis", NOTE, f"redis-server is missing, so fakeredis, which is slower, stands in. {health.GET_REDIS}"
    else:
        yield "Redis", OK, "private to this site" if settings.PRIVATE_REDIS else "the server at REDIS_URL answers"
    workers = health.count_workers()
    yield judge("Workers", None if workers else f"none is running. {health.START}", f"{workers} running")


def programs() -> Iterator[Finding]:
    if running.backend_name() == "unsandbox":
        reason = sandbox.problem()
        yield "Sandbox", NOTE if reason else OK, reason or "works, for activity scripts; programs go to Unsandbox"
        yield judge("Unsandbox", running.problem() or running.trial("python"), "in use for programs, and ran one")
        return
    languages = running.languages()
    faults = [
        f"{fault.rstrip('.')}. Install that language again."
        for fault in map(running.trial, languages or ["python"])
        if fault
    ]
    ran = f"in use for scripts and programs, and ran one in each of: {', '.join(languages)}"
    yield judge("Sandbox", running.problem() or " ".join(faults), ran)
    if settings.UNSANDBOX_PUBLIC_KEY or settings.UNSANDBOX_SECRET_KEY:
        yield "Unsandbox", FAULT, "has only one key. Set both UNSANDBOX_PUBLIC_KEY and UNSANDBOX_SECRET_KEY."
    else:
        yield "Unsandbox", NOTE, "not in use. To run programs there, set UNSANDBOX_PUBLIC_KEY and UNSANDBOX_SECRET_KEY."


def builtin_model() -> Finding:
    status = builtin.status(settings.BUILTIN_MODEL_SOCKET)
    if status is None:
        if builtin.installed():
            return "Model", FAULT, f"the built-in model is not running. {health.START}"
        return "Model", FAULT, f"there is no model. {health.GET_A_MODEL}"
    if status.state == "failed":
        return "Model", FAULT, f"{status}. Check BUILTIN_MODEL and the network, then restart; or set MODEL_ENDPOINT_1."
    if status.state != "ready":
        return "Model", NOTE, f"{status}. Typed answers wait until it is ready."
    return "Model", OK, str(status)
