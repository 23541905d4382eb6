"""The one way to run a person's program: on Unsandbox when both its keys are set, or else in the local sandbox."""

from dataclasses import replace
from importlib import import_module
from typing import Protocol, cast

from django.conf import settings

from codeexec.languages import canonical
from codeexec.programs import Cancelled, Program, Result, never


class BackEnd(Protocol):
    def execute(self, program: Program, cancelled: Cancelled) -> Result: ...
    def languages(self) -> list[str]: ...
    def takes_input(self, language: str) -> bool: ...
    def problem(self) -> str | None: ...


def backend_name() -> str:
    return "unsandbox" if settings.UNSANDBOX_PUBLIC_KEY and settings.UNSANDBOX_SECRET_KEY else "local"


def execute(program: Program, cancelled: Cancelled = never) -> Result:
    """Waits for the end, asking `cancelled` as it goes. Raises BadProgram, UnknownLanguage or Unavailable."""
    program.check()
    return _backend().execute(replace(program, language=_name(program.language)), cancelled)


def languages() -> list[str]:
    return _backend().languages()


def takes_input(language: str) -> bool:
    return _backend().takes_input(_name(language))


def problem() -> str | None:
    """Why no program can be run, with the fix."""
    return _backend().problem()


def _name(label: str) -> str:
    return canonical(label) or label.strip().lower()


def _backend() -> BackEnd:
    return cast(BackEnd, import_module(f"codeexec.{backend_name()}"))
