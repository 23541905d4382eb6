"""Checks an installed wheel against the checkout that it came from, then serves from it."""

import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

import requests

from opencompletion.launch import launched

checkout = Path(sys.argv[1])
installed = {str(file) for file in files("opencompletion") or []}
for name in subprocess.check_output(["git", "ls-files"], cwd=checkout, text=True).splitlines():
    top = name.partition("/")[0]
    if top in ("templates", "static", "fixtures"):
        assert f"opencompletion/{name}" in installed, f"{name} is missing from the wheel"
    elif "/tests/" in name:
        assert name not in installed, f"{name} should not be in the wheel"
    elif (checkout / top / "__init__.py").exists():
        assert name in installed, f"{name} is missing from the wheel"

with launched() as site:
    setup_link = next(word for word in site.output().split() if word.startswith(f"{site.url}/"))
    for url in (f"{site.url}/", setup_link, f"{site.url}/static/css/site.css", f"{site.url}/static/admin/css/base.css"):
        requests.get(url, timeout=30).raise_for_status()
    for sample in (checkout / "fixtures").glob("*.yaml"):
        assert site.manage("completion_report", "--activity", sample.stem).count("\n") == 1
    command = [str(Path(sys.executable).with_name("opencompletion")), "bench_rooms", "turn"]
    bench = subprocess.run(command, env=site.env, capture_output=True, text=True)
    assert bench.returncode == 0 and "Traceback" not in site.output(), bench.stderr + site.output()
print("The wheel is complete, serves pages and static files, and plays an activity.")
