#!/usr/bin/env bash
# Usage: dependencies.sh GROUP...
# Finds which packages of these groups in packages.txt are missing. On Debian 12 it installs them. Elsewhere, where the
# names differ, it lists them and lets the build try with what is there.
set -euo pipefail

is_installed() { [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

missing=()
listing=
while read -r group package purpose; do
  if [[ " $* " == *" $group "* ]] && ! is_installed "$package"; then
    missing+=("$package")
    listing+=$(printf '\n  %-25s %s' "$package" "$purpose")
  fi
done <"$(dirname "$0")/packages.txt"
[ ${#missing[@]} -gt 0 ] || exit 0

if ! is_debian_12; then
  echo "This is not Debian 12, so nothing is installed for you. jvmdiff needs the equivalents of:$listing" >&2
  exit 0
fi

echo "These packages are missing:$listing"
as_root=(env DEBIAN_FRONTEND=noninteractive)
if [ "$(id -u)" != 0 ]; then
  if ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get update && apt-get install ${missing[*]}" >&2
    exit 2
  fi
  as_root=(sudo "${as_root[@]}")
fi
echo "Installing them with apt-get."
# One unreachable source fails the update, though the others may well have the packages.
"${as_root[@]}" apt-get -qq update || echo "apt-get update failed. Trying with the lists at hand." >&2
"${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 install --no-install-recommends "${missing[@]}"
