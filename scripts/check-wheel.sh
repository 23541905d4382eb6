#!/bin/sh
# Builds the sdist and, from it, the wheel; installs that in a new environment; and uses it away from the checkout.
# With --git, pip installs the last commit from the checkout's git URL instead.
set -e
checkout=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ "${1:-}" = --git ]; then
    git clone --quiet . "$work/clone"
    source="$work/clone"
    set -- "git+file://$source"
else
    .venv/bin/python -m build --outdir "$work" . >"$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
    source=$checkout
    set -- "$work"/*.whl
fi
.venv/bin/python -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet "$1"
cd "$work"
venv/bin/python "$checkout/scripts/try_installed.py" "$source"
