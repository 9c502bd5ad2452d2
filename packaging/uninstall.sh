#!/usr/bin/env bash
# Usage: uninstall.sh ROOT
# Removes the files that install.sh listed there, and those of jvmdiff's own folders that are then empty.
set -euo pipefail
root=${1:-/}
list=share/jvmdiff/installed-files
if [ "$(head -n 1 "$root/$list" 2>/dev/null)" != 'format 1' ]; then
  echo "jvmdiff is not installed in $root. Give the PREFIX and DESTDIR that it was installed with." >&2
  exit 2
fi
cd -- "$root"
tail -n +2 $list | grep -vxF $list | xargs --delimiter='\n' rm -f --
rm -rf $list share/jvmdiff/pytest/__pycache__
for folder in lib/jvmdiff share/jvmdiff share/doc/jvmdiff; do
  if [ -d $folder ]; then find $folder -type d -empty -delete; fi
done
echo "Removed jvmdiff from $root."
