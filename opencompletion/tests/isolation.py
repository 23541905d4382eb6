"""A pytest plugin, loaded ahead of Django, that keeps tests away from the developer's own data and services."""

import atexit
import contextlib
import importlib
import os
import re
import shutil
import tempfile
from pathlib import Path

from opencompletion.launch import SETTINGS

folder = tempfile.mkdtemp(prefix="opencompletion-tests-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)

# DATABASE_URL alone is kept, to choose the server. Django makes a separate test database there.
for name in [name for name in os.environ if name.startswith(SETTINGS) and name != "DATABASE_URL"]:
    del os.environ[name]
os.environ["OPENCOMPLETION_DATA_DIR"] = folder
with contextlib.chdir(folder):
    importlib.import_module("opencompletion.settings")

# A command that a test starts in the checkout would read .env, but a variable wins over that, even when blank.
dotenv = Path(".env").read_text(errors="replace") if Path(".env").is_file() else ""
os.environ.update(dict.fromkeys(["DATABASE_URL", "REDIS_URL", *re.findall(r"MODEL_ENDPOINT_\d+", dotenv)], ""))
