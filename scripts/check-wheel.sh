#!/bin/sh
# Builds the sdist and, from it, the wheel; installs that in a new environment; and uses it away from the checkout.
set -e
checkout=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

.venv/bin/python -m build --outdir "$work" . >"$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
.venv/bin/python -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet "$work"/*.whl
cd "$work"
venv/bin/python "$checkout/scripts/try_installed.py" "$checkout"
