#!/usr/bin/env bash
# Usage: deb.sh BUILD OUT
# Packs a build as OUT/jvmdiff_VERSION_ARCHITECTURE.deb.
set -euo pipefail
umask 022
here=$(realpath "$(dirname "$0")")
out=$(realpath -- "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=debian/jvmdiff

"$here/install.sh" "$1" "$work/$tree/usr" >/dev/null
cd "$work"
# dpkg keeps its own list, and Debian's Python looks for modules here.
rm $tree/usr/share/jvmdiff/installed-files
mkdir -p $tree/DEBIAN $tree/usr/lib/python3/dist-packages
ln -sr $tree/usr/share/jvmdiff/pytest/*.py $tree/usr/lib/python3/dist-packages

version=$($tree/usr/bin/jvmdiff --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
mapfile -t programs < <(grep -rlaP '^\x7fELF' $tree/usr/bin $tree/usr/lib/jvmdiff)
# libjvm.so and the mutator are the package's own, and draw a warning each for having no version.
touch debian/control
libraries=$(dpkg-shlibdeps -O --ignore-missing-info "${programs[@]}" 2>log) || { cat log >&2 && exit 1; }
sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@SIZE@/$(du -sk $tree | cut -f1)/" \
  -e "s/@LIBRARIES@/${libraries#shlibs:Depends=}/" "$here/control" >$tree/DEBIAN/control
(cd $tree && find usr -type f -print0 | sort -z | xargs -0 md5sum) >$tree/DEBIAN/md5sums

package=$out/jvmdiff_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zzstd -z6 --build $tree "$package" >/dev/null
echo "$package"
