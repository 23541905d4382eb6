"""A program to run, and what came of it. Both back ends speak in these."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from django.utils.translation import gettext as _

from codeexec.limits import MB

Status = Literal["completed", "failed", "timeout", "cancelled"]
Cancelled = Callable[[], bool]

MAX_TTL = 900
MAX_CODE = 1 * MB
MAX_ENV = 32 * 1024
MAX_VARIABLES = 100
MAX_ARTIFACTS = 20
MAX_ARTIFACT_BYTES = 16 * MB  # all of one run's together


class Unavailable(Exception):
    """An outage, or no back end that can do this. Never the program's fault."""


class UnknownLanguage(Exception):
    """The back end does not run this language. The message lists those it does."""


class BadProgram(ValueError):
    """Not something that any back end would take. The message names the cause."""


def never() -> bool:
    return False


@dataclass(frozen=True)
class Program:
    language: str
    code: str
    stdin: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    ttl: float | None = None  # seconds; None leaves it to the back end
    network: bool = False
    artifacts: bool = False

    def check(self) -> None:
        """Raises BadProgram."""
        variables = "".join(name + value for name, value in self.env.items())
        if re.search("[\ud800-\udfff]", self.code + self.stdin + variables):
            raise BadProgram(_("The program, its input or its variables hold something that is not text."))
        if len(self.code.encode()) > MAX_CODE:
            raise BadProgram(_("The program is larger than %(size)d MB.") % {"size": MAX_CODE // MB})
        if self.ttl is not None and not 0 < self.ttl <= MAX_TTL:
            raise BadProgram(_("The time limit must be above 0 and at most %(most)d seconds.") % {"most": MAX_TTL})
        if len(self.env) > MAX_VARIABLES or len(variables.encode()) > MAX_ENV:
            raise BadProgram(
                _("A program can have %(count)d environment variables, of %(size)d KB in all.")
                % {"count": MAX_VARIABLES, "size": MAX_ENV // 1024}
            )
        for name, value in self.env.items():
            if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name) or "\0" in value:
                raise BadProgram(
                    _("The variable “%(name)s” needs a name like MY_NAME_2, and a value with no null character.")
                    % {"name": name[:50]}
                )


@dataclass(frozen=True)
class Artifact:
    name: str  # chosen by the program, so not to be trusted
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Result:
    """`completed` means that the program ended by itself, or did not compile: `exit_code` says how well."""

    status: Status
    stdout: str = ""
    stderr: str = ""
    exit_code: int | None = None
    seconds: float = 0
    error: str = ""  # a plain message, when a limit was met
    artifacts: list[Artifact] = field(default_factory=list)
