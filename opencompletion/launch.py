"""Runs a throwaway site, for tests and benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

RUNNING = "OpenCompletion is running at"
START_SECONDS = 90
# How the names of the site's settings begin.
SETTINGS = (
    *("OPENCOMPLETION_", "DATABASE_", "REDIS_URL", "S3_", "MODEL_", "BUILTIN_MODEL", "UNSANDBOX_", "EMAIL_"),
    *("SECRET_KEY", "ALLOWED_HOSTS", "IMAGE_HOSTS", "TIME_ZONE", "LEGACY_ENCODING", "LOG_LEVEL", "LOG_FORMAT"),
    *("DEFAULT_FROM_EMAIL", "DJANGO_SETTINGS_MODULE"),
)


class LaunchFailed(RuntimeError):
    """The message includes what the process printed."""


def python_env() -> dict[str, str]:
    """What a new Python process needs to run this copy of the code, from any folder."""
    env = {"PYTHONSAFEPATH": "1", "PYTHONUNBUFFERED": "1"}
    root = Path(__file__).resolve().parent.parent
    if (root / "manage.py").is_file():
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), os.environ.get("PYTHONPATH")]))
    return env


@dataclass
class Site:
    data_dir: Path
    process: subprocess.Popen[bytes]
    env: dict[str, str]
    folder: Path  # where commands run, away from any .env file
    url: str = ""  # with no slash at the end

    def manage(self, *args: object) -> str:
        """Run a command on this site's data, and give its standard output. Paths must be absolute."""
        command = [sys.executable, "-m", "opencompletion", *map(str, args)]
        done = subprocess.run(command, env=self.env, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            raise LaunchFailed(f"{args[0]} exited with {done.returncode}:\n{(done.stdout + done.stderr).decode()}")
        return done.stdout.decode()

    def output(self) -> str:
        """All that `serve` and its children have printed."""
        return (self.folder / "serve.log").read_text("utf-8", errors="replace")

    def is_healthy(self) -> bool:
        with closing(HTTPConnection(self.url.removeprefix("http://"), timeout=10)) as connection:
            try:
                connection.request("GET", "/healthz")
                return connection.getresponse().status == 200
            except (OSError, HTTPException):
                return False

    def wait_until_healthy(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not (self.url and self.is_healthy()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise LaunchFailed(f"The site did not become healthy:\n{self.output()}")
            time.sleep(0.05)
            self.url = self.output().partition(RUNNING)[2].partition("\n")[0].strip()


@contextmanager
def launched(env: dict[str, str] | None = None) -> Iterator[Site]:
    """Run `serve` on a free port in a new data directory, with no settings but those in `env`.

    Unless `env` names a MODEL_ENDPOINT_1, the site starts the built-in model, as it would for a user.
    """
    with started(["serve", "--port", "0"], env) as site:
        site.wait_until_healthy()
        yield site


@contextmanager
def started(args: list[str], env: dict[str, str] | None = None) -> Iterator[Site]:
    """Start a command as if on a machine of its own, and do not wait for it."""
    with tempfile.TemporaryDirectory(prefix="opencompletion-") as name:
        folder = Path(name).resolve()
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(SETTINGS)}
        env = {**inherited, **python_env(), "OPENCOMPLETION_DATA_DIR": str(folder / "data"), **(env or {})}
        with (folder / "serve.log").open("ab") as log:
            command = [sys.executable, "-m", "opencompletion", *args]
            process = subprocess.Popen(command, env=env, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            yield Site(Path(env["OPENCOMPLETION_DATA_DIR"]), process, env, folder)
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()
