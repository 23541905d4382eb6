"""The back end that runs programs on this machine, in the sandbox."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

from django.utils.translation import gettext as _

from codeexec import sandbox
from codeexec.languages import extension
from codeexec.limits import MB, Limits
from codeexec.local import compiling, endings, leftovers, prepared, toolchains
from codeexec.local.toolchains import RECIPES, Toolchain
from codeexec.programs import (
    MAX_ARTIFACT_BYTES,
    MAX_ARTIFACTS,
    Cancelled,
    Program,
    Result,
    Unavailable,
    UnknownLanguage,
    never,
)

LIMITS = Limits(
    processes=32,
    disk=64 * MB,
    output=1 * MB,
    spare_addresses=toolchains.SPARE_ADDRESSES,
    niceness=10,  # not the lowest, at which a busy site would starve a correct program until its time ran out
    stop_when_full=True,
)
# Variables come from a file, read once every limit is in force: LD_PRELOAD must not reach what sets the limits, and
# any account can read a command line. Processes left behind get a moment, in which a fork loop shows itself.
START = ("sh", "-c", '(. ./.variables && exec "$@"); code=$?; kill -0 -1 2>&- && /bin/sleep 0.5; exit $code', "sh")


def problem() -> str | None:
    return sandbox.problem()


def languages() -> list[str]:
    return [] if problem() else [name for name in RECIPES if toolchains.find(name)]


def takes_input(language: str) -> bool:
    return not problem() and toolchains.find(language) is not None


def execute(program: Program, cancelled: Cancelled = never) -> Result:
    if program.network:
        # Sharing this machine's network would open its database, Redis and neighbours to the program.
        raise Unavailable(
            _("Programs on this site cannot use the network. That needs Unsandbox, which an administrator can set up.")
        )
    try:
        if not (toolchain := toolchains.find(program.language)):
            raise UnknownLanguage(
                _("This site cannot run “%(language)s”. It can run: %(languages)s.")
                % {"language": program.language[:50], "languages": ", ".join(languages())}
            )
        if cancelled():
            return Result("cancelled")
        if not toolchain.recipe.compile:
            return _run(program, toolchain, _sources(program), cancelled)
        built = compiling.build(program.language, program.code, toolchain, cancelled)
        if not compiling.succeeded(built):
            return _not_compiled(program, toolchain, built)
        return _run(program, toolchain, dict(built.kept), cancelled)
    except (sandbox.SandboxUnavailable, OSError) as error:
        raise Unavailable(problem() or str(error)) from error


def _sources(program: Program) -> dict[str, bytes]:
    files = {f"main.{extension(program.language)}": program.code.encode()}
    if program.language == "ruby":
        files[".unbuffered.rb"] = b"$stdout.sync = true"
    if program.language == "python" and re.search("plot|pylab", program.code):
        files |= {"_figures.py": Path(__file__).with_name("figures.py").read_bytes(), **prepared.fonts()}
    return files


def _run(program: Program, toolchain: Toolchain, files: dict[str, bytes], cancelled: Cancelled) -> Result:
    env = {"MPLBACKEND": "module://_figures"} if "_figures.py" in files else {}
    env |= {**toolchain.recipe.env, **program.env}
    exports = "".join(f"export {shlex.quote(f'{name}={value}')}\n" for name, value in env.items())
    limits = replace(LIMITS, seconds=program.ttl or LIMITS.seconds)
    artifacts = leftovers.Artifacts(given=files)
    finished = sandbox.run(
        [*START, *toolchain.command(toolchain.recipe.run)],
        files={**files, ".variables": exports.encode()},
        stdin=program.stdin.encode(),
        limits=limits,
        shown=toolchain.shown,
        cancelled=cancelled,
        keep=artifacts if program.artifacts else None,
    )
    result = endings.result(finished, limits)
    if artifacts.left_out and result.status == "completed" and not result.error:
        note = _("Some files were left out. A run keeps up to %(count)d files, of %(size)d MB in all.")
        return replace(result, error=note % {"count": MAX_ARTIFACTS, "size": MAX_ARTIFACT_BYTES // MB})
    return result


def _not_compiled(program: Program, toolchain: Toolchain, built: sandbox.Finished) -> Result:
    if built.cancelled:
        return Result("cancelled", seconds=built.seconds)
    # A broken compiler must not look like a mistake in the program.
    sample = compiling.build(program.language, toolchain.recipe.sample, toolchain, never)
    if not compiling.succeeded(sample):
        said = sample.stderr.decode(errors="replace").strip()[-300:]
        raise Unavailable(
            _("The compiler for %(language)s does not work on this site: %(said)s")
            % {"language": program.language, "said": said}
        )
    said = (built.stdout + built.stderr).decode(errors="replace")
    if built.exceeded or not built.exit_code:
        error = _("The program could not be compiled within the limits on time, memory and size.")
        return Result("timeout" if built.exceeded == "time" else "failed", "", said, None, built.seconds, error)
    return Result("completed", "", said, built.exit_code, built.seconds, _("The program did not compile."))
