#!/usr/bin/env bash
# Usage: install.sh BUILD ROOT
# Copies a build into ROOT/bin, ROOT/lib and ROOT/share, in place of any earlier installation there. The programs find
# their files from their own place, so ROOT may be moved afterwards.
set -euo pipefail
umask 022
build=$(realpath -- "$1")
root=$(realpath --canonicalize-missing -- "${2:-/}")
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# put FOLDER PATH... copies files and folders there.
put() { mkdir -p "$stage/$1" && cp --recursive --dereference "${@:2}" "$stage/$1"; }

put bin "$build"/bin/{jvmdiff,jvmdiff-java}
cp ci/nightly.py "$stage/bin/jvmdiff-nightly"
put lib "$build/lib/jvmdiff"
put share/jvmdiff/corpus corpus/*/
put share/jvmdiff/pytest harness/pytest/pytest_jvmdiff.py
put share/doc/jvmdiff README.md CHANGELOG.md docs
put share/doc/jvmdiff/corpus corpus/README.md
install -D --mode=644 packaging/completion.bash "$stage/share/bash-completion/completions/jvmdiff"
packaging/manual.sh "$stage/bin" "$stage/share/man/man1"
(cd "$stage" && echo 'format 1' && find . -type f -printf '%P\n' | sort) >"$stage/share/jvmdiff/installed-files"
chmod -R u=rwX,go=rX "$stage"

mkdir -p "$root"
if [ -e "$root/share/jvmdiff/installed-files" ]; then packaging/uninstall.sh "$root" >/dev/null; fi
# The list goes first, so that an installation that was cut short can be removed.
install -D --mode=644 {"$stage","$root"}/share/jvmdiff/installed-files
for folder in "$stage"/*; do
  mkdir -p "$root/${folder##*/}"
  cp --recursive --remove-destination "$folder"/* "$root/${folder##*/}/"
done
echo "Installed jvmdiff in $root."
