#!/bin/sh
# Brings .venv up to date with requirements.txt and the named extras. Does nothing if it already is.
set -e

suitable() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

find_python() {
    for python in ${PYTHON:-python3 python3.13 python3.12 python3.11 python3.14 python}; do
        suitable "$python" && return
    done
    echo "OpenCompletion needs Python 3.11 or newer, and found: $(${PYTHON:-python3} --version 2>&1)" >&2
    echo "Install one (python.org, or your package manager), then run make again, or: make PYTHON=/path/to/python" >&2
    exit 1
}

if ! suitable .venv/bin/python || [ ! -e .venv/bin/pip ]; then
    find_python
    # Debian and Ubuntu ship this part of Python separately.
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        sh scripts/system-packages.sh "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    fi
    echo "Creating .venv with $("$python" --version)" >&2
    if "$python" -c 'import ensurepip' 2>/dev/null; then
        "$python" -m venv --clear .venv
    elif "$python" -m venv --clear --without-pip .venv && "$python" -m pip --python .venv/bin/python install -q pip; then
        echo "Used the system's pip instead." >&2
    else
        echo "This Python has neither ensurepip nor pip. Run the command above, then make again." >&2
        exit 1
    fi
fi

has_endpoint() {
    { env; cat .env 2>/dev/null; } | grep -Eq "^(export )?MODEL_ENDPOINT_[0-9]+=[\"']?[[:alnum:]]"
}

# A stamp for the base and for each extra records the requirements that it was installed from.
version=$(cat requirements.txt pyproject.toml | cksum)
stale=
for part in base "$@"; do
    if [ "$part" = model-unless-endpoint ]; then
        has_endpoint && continue
        part=model
    fi
    [ "$(cat ".venv/installed-$part" 2>/dev/null)" = "$version" ] || stale="$stale $part"
done
[ -n "$stale" ] || exit 0

extras=$(echo "$stale" | sed 's/ base//; s/^ //; s/ /,/g')
echo "Installing Python packages (${stale# }). The first time takes a few minutes." >&2
.venv/bin/python -m pip install --disable-pip-version-check --editable ".${extras:+[$extras]}" >&2
for part in $stale; do
    echo "$version" >".venv/installed-$part"
done
