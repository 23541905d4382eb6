"""The sandbox's guards, as whoever runs the tests. Under root they are all run again as an ordinary user."""

import os
import socket
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from codeexec import bubblewrap, sandbox
from codeexec.limits import MB, Limits

CHECKOUT = Path(__file__).resolve().parents[2]
FORK_LOOP = """
import os, time
made = 0
try:
    for _ in range(60):
        if os.fork() == 0:
            time.sleep(20)
            os._exit(0)
        made += 1
except BlockingIOError:
    time.sleep(0.3)
print(made)
"""


def python(source, *arguments, **limits):
    return sandbox.run([*sandbox.PYTHON, "-c", source, *arguments], limits=Limits(**limits))


def running(marker):
    return [process for process in psutil.process_iter(["cmdline"]) if marker in (process.info["cmdline"] or [])]


def soon(holds):
    deadline = time.monotonic() + 20
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_program_gets_its_files_and_input():
    finished = sandbox.run(
        ["sh", "-c", "cat notes/a.txt /dev/stdin; echo oops >/dev/stderr; exit 3"],
        files={"notes/a.txt": b"file, "},
        stdin=b"input",
    )
    assert (finished.stdout, finished.stderr, finished.exit_code) == (b"file, input", b"oops\n", 3)
    assert finished.exceeded is None


def test_large_input_neither_blocks_nor_has_to_be_read():
    data = os.urandom(2 * MB)
    assert sandbox.run(["cat"], stdin=data).stdout == data
    assert sandbox.run(["true"], stdin=data).exit_code == 0


@pytest.mark.parametrize("name", ["../up", "/absolute", "a/../../up"])
def test_file_names_stay_in_the_folder(name):
    with pytest.raises(ValueError, match="leads out"):
        sandbox.run(["true"], files={name: b""})


@pytest.mark.parametrize(
    "source",
    ["while True: pass", "import os, time; os.close(1); os.close(2); os.fork() or os.setpgid(0, 0); time.sleep(30)"],
)
def test_an_endless_program_is_stopped(source):
    marker = uuid.uuid4().hex
    assert python(source, marker, seconds=0.5).exceeded == "time"
    soon(lambda: not running(marker))


def test_forks_are_counted_for_each_run_and_none_outlives_it():
    marker = uuid.uuid4().hex
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: python(FORK_LOOP, marker, processes=6), range(3)))
    assert [finished.stdout for finished in runs] == [b"5\n"] * 3
    soon(lambda: not running(marker))


def test_a_huge_allocation_fails():
    assert b"MemoryError" in python("bytearray(2**30)").stderr


def test_memory_is_limited_across_processes():
    source = "import os, time\nos.fork(); os.fork()\nkept = b'x' * (50 * 2**20)\ntime.sleep(9)"
    assert python(source, memory=128 * MB).exceeded == "memory"


def test_empty_files_count_as_memory():
    source = "import time\nfor n in range(40_000): open(str(n), 'w').close()\ntime.sleep(20)"
    assert python(source, memory=40 * MB, seconds=20).exceeded == "memory"


@pytest.mark.parametrize("call", ["mmap.mmap(-1, 4096)", "libc.memfd_create(b'a', 0)", "libc.shmget(0, 4096, 0o600)"])
def test_memory_that_no_process_is_charged_for_is_refused(call):
    source = f"""
import ctypes, mmap
libc = ctypes.CDLL(None, use_errno=True)
if {call} == -1:
    raise OSError(ctypes.get_errno(), "")
"""
    assert b"PermissionError" in python(source).stderr


def test_a_flood_of_output_is_cut_off():
    finished = python("while True: print('x' * 999)", output=100_000)
    assert (finished.exceeded, len(finished.stdout)) == ("output", 100_000)


def test_the_disk_fills_at_its_limit():
    source = """
for n in range(20):
    with open(f"/tmp/{n}" if n % 2 else str(n), "wb") as file:
        file.write(bytes(2**20))
    print(n)
"""
    finished = python(source, disk=4 * MB)
    assert finished.stdout.split() == [b"0", b"1", b"2", b"3"]
    assert b"No space left" in finished.stderr


def test_nothing_but_the_scratch_folder_is_writable():
    source = """
import os, sys
for folder in ["/", "/dev", "/etc", "/usr/lib", os.path.dirname(os.__file__), *sys.path[1:2], "."]:
    print(os.access(folder, os.W_OK))
"""
    assert python(source).stdout.split() == [b"False"] * 6 + [b"True"]


def test_a_listener_on_this_machine_is_unreachable():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.create_connection(listener.getsockname()).close()
        finished = python(f"import socket; socket.create_connection({listener.getsockname()})")
    assert b"ConnectionRefusedError" in finished.stderr


def test_the_servers_files_are_unseen(tmp_path, settings):
    secret = tmp_path / "secret"
    secret.write_text("swordfish")
    paths = [secret, settings.DATA_DIR, settings.SOCKET_DIR, CHECKOUT / "manage.py", Path(os.__file__).resolve()]
    finished = python("import os, sys; print(*map(os.path.exists, sys.argv[1:]))", *map(str, paths))
    assert finished.stdout == b"False False False False True\n"


def test_a_data_directory_inside_a_visible_folder_is_hidden(tmp_path, settings, monkeypatch):
    packages = tmp_path / "site-packages"
    (packages / "data/run").mkdir(parents=True)
    (packages / "data/key").write_text("swordfish")
    (packages / "library").write_text("public")
    monkeypatch.syspath_prepend(packages)
    settings.DATA_DIR, settings.SOCKET_DIR = packages / "data", packages / "data/run"
    assert sandbox.run(["cat", "/packages/0/library", "/packages/0/data/key"]).stdout == b"public"


def test_the_servers_environment_is_unseen(monkeypatch):
    monkeypatch.setenv("MODEL_API_KEY_1", "swordfish")
    seen = sandbox.run(["sh", "-c", "cat /proc/[0-9]*/environ"]).stdout
    assert b"MPLBACKEND=Agg" in seen
    assert b"swordfish" not in seen


def test_runs_at_the_same_time_do_not_see_each_other():
    source = "import os, sys, time; open(sys.argv[1], 'w'); time.sleep(0.3); print(*os.listdir())"
    names = [f"run{n}" for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda name: python(source, name).stdout.decode().strip(), names)) == names


def test_a_program_is_never_root_and_dies_with_the_server():
    marker = uuid.uuid4().hex
    program = ["sh", "-c", "sleep 40; true", marker]
    server = subprocess.Popen(
        [sys.executable, "-c", f"from codeexec import sandbox; sandbox.run({program})"], cwd=CHECKOUT
    )
    try:
        soon(lambda: any(process.info["cmdline"] == program for process in running(marker)))
        (inside,) = {process.uids() for process in running(marker) if process.info["cmdline"] == program}
        assert 0 not in inside
    finally:
        server.kill()
        server.wait()
    soon(lambda: not running(marker))


def test_a_program_does_not_start_if_the_server_dies_while_its_sandbox_is_built():
    marker = uuid.uuid4().hex
    server = f"""
import os
from codeexec import sandbox
sandbox.problem()
sandbox.watch = lambda *_: os._exit(7)
sandbox.run(["sh", "-c", "sleep 40; true", "{marker}"])
"""
    assert subprocess.run([sys.executable, "-c", server], cwd=CHECKOUT).returncode == 7
    soon(lambda: not running(marker))


@pytest.mark.skipif(os.geteuid() != 0, reason="the tests above ran as an ordinary user")
def test_every_guard_holds_for_an_ordinary_user():
    # A private view of the machine, in which that user can reach Python and the checkout.
    view = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--perms", "1777", "--tmpfs", "/tmp"]
    needed = [Path(sys.base_prefix), Path(sys.prefix), CHECKOUT]
    closed = {folder for path in needed for folder in path.parents if not folder.stat().st_mode & 0o001}
    for folder in sorted(closed):
        view += ["--tmpfs", folder]
    for path in needed:
        view += ["--dir", path.parent, "--ro-bind", path, path]
    user = ["setpriv", "--reuid", bubblewrap.NOBODY, "--regid", bubblewrap.NOBODY, "--clear-groups", "--inh-caps=-all"]
    guards = [__file__, Path(__file__).with_name("test_local.py"), "-k", "not each_language and not figure"]
    tests = subprocess.run(
        [*view, "--chdir", "/tmp", *user, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *guards],
        env={"PATH": os.environ["PATH"], "HOME": "/tmp", "OPENCOMPLETION_DATA_DIR": "/tmp/data"},
        capture_output=True,
        text=True,
    )
    assert tests.returncode == 0, tests.stdout + tests.stderr
    assert " passed" in tests.stdout
