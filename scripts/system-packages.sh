#!/bin/sh
# Installs whichever of the named Debian packages are missing, through apt or Homebrew.
# It never fails: the site runs without them, and says what it cannot do.

have() { command -v "$1" >/dev/null 2>&1; }

present() {
    case $1 in
    bubblewrap) [ "$(uname)" != Linux ] || have bwrap ;;
    chromium) have chromium || have chromium-browser || have google-chrome || [ -d "/Applications/Google Chrome.app" ] ;;
    postgresql) have pg_ctlcluster ;;
    python*-venv) false ;; # Asked for only when it is known to be missing.
    *) have "$1" ;;
    esac
}

missing=
for package; do
    present "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo="sudo "
if have apt-get; then
    install="${sudo}apt-get update -qq; ${sudo}apt-get install -y$missing"
elif have brew || [ "$(uname)" = Darwin ]; then
    sudo=
    install="brew install$(echo "$missing" | sed 's/redis-server/redis/; s/chromium/google-chrome/')"
elif have dnf; then
    advice="${sudo}dnf install$(echo "$missing" | sed 's/redis-server/redis/')"
elif have pacman; then
    advice="${sudo}pacman -S$(echo "$missing" | sed 's/redis-server/valkey/')"
fi

# With no terminal, sudo cannot ask for a password.
if [ -n "$install" ] && { [ -z "$sudo" ] || { have sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; }; }; then
    echo "Missing:$missing. Installing with: $install" >&2
    DEBIAN_FRONTEND=noninteractive sh -c "$install" >&2 && exit 0
fi
echo "Going on without:$missing. To install, run:" >&2
echo "    ${install:-${advice:-your package manager with$missing}}" >&2
