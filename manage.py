#!/usr/bin/env python3
import os
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    # Nobody should have to activate .venv, but an environment that they did choose is left alone.
    venv = Path(__file__).resolve().parent / ".venv"
    chosen = sys.prefix != sys.base_prefix and find_spec("django")
    if not chosen and (venv / "bin/python").exists() and Path(sys.prefix).resolve() != venv.resolve():
        os.execv(venv / "bin/python", [str(venv / "bin/python"), *sys.argv])
    if not find_spec("django"):
        sys.exit("The libraries are not installed yet. Run `make venv` first.")

    from opencompletion.cli import main

    main()
