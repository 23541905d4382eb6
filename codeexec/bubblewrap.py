"""The bubblewrap command line: what a sandboxed program sees, and who it runs as."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.conf import settings

from codeexec.limits import Limits

SCRATCH = "/sandbox-scratch"
PYTHON = str(Path(sys.executable).resolve())
NOBODY = "65534"
# --die-with-parent misses a server that died while the sandbox was being built. So the first act inside is to write
# to it, which fails if it has gone. The server takes hold of the folder, then answers with an empty line.
GREETING = "."
IF_SERVER_LIVES = ("sh", "-c", f'printf {GREETING} && read -r _ && exec "$@"', "sh")
SYSTEM = [
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64"),
    *("/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache"),
]


def command(
    argv: Sequence[str], files: Mapping[str, int], seccomp: int, limits: Limits, shown: Mapping[str, Path]
) -> list[str]:
    """`files` (by name) and `seccomp` are descriptors that the command must inherit."""
    bwrap = str(shutil.which("bwrap"))
    packages = _packages()
    visible = _system() | packages | dict(shown)
    as_root = os.geteuid() == 0
    line = [*(_leave_root(bwrap, visible) if as_root else []), bwrap]
    line += ["--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--seccomp", str(seccomp)]
    line += ["--uid", NOBODY, "--gid", NOBODY, "--hostname", "sandbox", "--proc", "/proc"]
    # Not --dev, whose folder is writable without limit and whose /dev/zero maps memory that nothing counts.
    for device in ("/dev/null", "/dev/random", "/dev/urandom"):
        line += ["--dev-bind", device, device]
    for name, target in {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}.items():
        line += ["--symlink", f"/proc/self/fd{target}", f"/dev/{name}"]
    for inside, outside in visible.items():
        line += ["--ro-bind", inside if as_root else str(outside), inside]
    for folder in _private_folders(visible):
        line += ["--tmpfs", folder, "--remount-ro", folder]
    line += ["--size", str(limits.disk), "--tmpfs", SCRATCH, "--chdir", SCRATCH]
    if not any(inside.startswith("/tmp/") for inside in visible):
        line += ["--symlink", SCRATCH, "/tmp"]
    for name, descriptor in files.items():
        line += ["--perms", "0755", "--file", str(descriptor), f"{SCRATCH}/{name}"]
    for name, value in _environment(packages).items():
        line += ["--setenv", name, value]
    # Set inside the user namespace, where the kernel counts the processes of this run alone.
    return [*line, "--remount-ro", "/", "--", *_limited(limits), *IF_SERVER_LIVES, *argv]


def _leave_root(bwrap: str, visible: Mapping[str, Path]) -> list[str]:
    """Become nobody, since the kernel does not limit root's processes.

    Python may be in a folder that only root can enter, so an outer bubblewrap first mounts it within reach.
    """
    line = [bwrap, "--unshare-pid", "--die-with-parent", "--dev", "/dev", "--dir", "/tmp", "--proc", "/proc"]
    # The inner one may mount its /proc only if there is one with no part covered. It does not pass this one on.
    line += ["--bind", "/proc", "/uncovered-proc"]
    for inside, outside in {bwrap: Path(bwrap), **visible}.items():
        line += ["--dir", str(Path(inside).parent), "--ro-bind", str(outside), inside]
    line += ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    return [*line, "--", "setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups", "--inh-caps=-all", "--"]


def _limited(limits: Limits) -> list[str]:
    return [
        *("choom", "-n", "1000", "--"),  # if the machine runs out of memory, this goes first
        *(("nice", "-n", str(limits.niceness)) if limits.niceness else ()),
        "prlimit",
        f"--as={limits.memory + limits.spare_addresses}",
        f"--data={2 * limits.memory}",  # what can be written to; the watcher usually steps in first, and can say why
        f"--nproc={limits.processes + 1}",  # bubblewrap's own first process counts
        f"--fsize={limits.disk}",
        f"--nofile={limits.open_files}",
        "--core=0",
        "--",
    ]


def _system() -> dict[str, Path]:
    """System programs and the interpreter, as {path inside: path outside}. Its prefix may hold much else."""
    paths = [Path(path) for path in SYSTEM if Path(path).exists()]
    prefix = Path(sys.base_prefix).resolve()
    for path in (prefix / "lib", prefix / sys.platlibdir, Path(PYTHON)):
        if path.exists() and not any(path.is_relative_to(bound) for bound in paths):
            paths.append(path)
    return {str(path): path.resolve() for path in paths}


def _packages() -> dict[str, Path]:
    """Installed libraries, moved so that nothing shows of the checkout that holds them."""
    folders = [path for path in map(Path, sys.path) if path.name in ("site-packages", "dist-packages")]
    return {f"/packages/{number}": path.resolve() for number, path in enumerate(folders) if path.is_dir()}


def _private_folders(visible: Mapping[str, Path]) -> list[str]:
    """Where the site's own folders would show, had they been put somewhere like /usr/lib."""
    private = [settings.DATA_DIR, settings.SOCKET_DIR, settings.BASE_DIR]
    if Path(".env").is_file():
        private.append(Path.cwd())
    folders = {Path(folder).resolve() for folder in private if Path(folder).is_dir()}
    shown = {
        inside / folder.relative_to(outside)
        for folder in folders
        for inside, outside in visible.items()
        if outside in folder.parents
    }
    return [str(folder) for folder in shown if shown.isdisjoint(folder.parents)]


def _environment(packages: Mapping[str, Path]) -> dict[str, str]:
    return {
        "PATH": "/usr/bin:/bin",
        "HOME": SCRATCH,
        "TMPDIR": SCRATCH,
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONPATH": ":".join(packages),
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": f"{SCRATCH}/.matplotlib",
        # A thread and a heap for each core would use up the limits on a large machine.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "1",
    }
