"""The one way to run a person's program: on Unsandbox when both its keys are set, or else in the local sandbox."""

from dataclasses import replace
from importlib import import_module
from typing import Protocol, cast

from django.conf import settings

from codeexec.languages import canonical
from codeexec.local.toolchains import RECIPES
from codeexec.programs import Cancelled, Program, Result, Unavailable, UnknownLanguage, never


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
    result = _backend().execute(replace(program, language=_name(program.language)), cancelled)
    # PostgreSQL cannot store a null character.
    return replace(result, stdout=result.stdout.replace("\0", "␀"), stderr=result.stderr.replace("\0", "␀"))


def languages() -> list[str]:
    return _backend().languages()


def takes_input(language: str) -> bool:
    return _backend().takes_input(_name(language))


def problem() -> str | None:
    """Why no program can be run, with the fix."""
    return _backend().problem()


def trial(language: str) -> str | None:
    """Run a small program in one of the local sandbox's languages, on the back end in use. Says what went wrong."""
    try:
        result = execute(Program(language, RECIPES[language].sample))
    except (Unavailable, UnknownLanguage) as error:
        return str(error)
    if result.stdout.strip() == "42":
        return None
    said = result.error or result.stderr.strip()[-300:] or f"it printed {result.stdout[:50]!r}"
    return f"a {language} program did not work: {said}"


def _name(label: str) -> str:
    return canonical(label) or label.strip().lower()


def _backend() -> BackEnd:
    return cast(BackEnd, import_module(f"codeexec.{backend_name()}"))
