import os
import subprocess
import sys
from pathlib import Path


def test_a_parallel_process_uses_the_database_server_that_was_asked_for():
    """Otherwise a run on PostgreSQL would quietly be a second run on SQLite."""
    vendor = "import opencompletion.settings as s; print(s.DATABASES['default']['ENGINE'])"
    child = f"import opencompletion.tests.isolation; {vendor}"
    parent = (
        f"import opencompletion.tests.isolation, subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    )
    env = {name: value for name, value in os.environ.items() if name != "TESTS_DATABASE_URL"}
    env["DATABASE_URL"] = "postgres:///unused"
    printed = subprocess.check_output([sys.executable, "-c", parent], env=env, cwd=Path(__file__).parents[2], text=True)
    assert "postgres" in printed
