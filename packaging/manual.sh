#!/usr/bin/env bash
# Usage: manual.sh BIN OUT
# Writes the man pages of the programs in BIN. Those of jvmdiff and its commands are made from their --help.
set -euo pipefail
here=$(dirname "$0")
out=$2
export PATH="$1:$PATH"
version=$(jvmdiff --version)
mkdir -p "$out"

# sections PAGE COMMAND SUMMARY prints those that help2man does not get right. It would run the examples together.
sections() {
  printf '[NAME]\n%s \\- %s\n' "$1" "$3"
  $2 --help | sed -n '/^Examples:$/,$p' | sed "s/\\\\/\\\\e/g; s/-/\\\\-/g; s/'/\\\\(aq/g; s/^  //; 1c[=EXAMPLES]\n.nf"
}

# page PAGE COMMAND SUMMARY INCLUDE
page() {
  help2man --no-info --source="$version" --version-string="${version#* }" --include=<(cat "$4" && sections "$@") "$2" |
    sed -E "s/^\.TH .* \"1\"/.TH ${1^^} \"1\"/; s/^\.SH \"?SEE ALSO/.fi\n&/" | gzip -9n >"$out/$1.1.gz"
}

see_also() { printf '[SEE ALSO]\n' && printf '.BR %s (1),\n' "$@" && echo 'and the manual in share/doc/jvmdiff.'; }

pages=()
while read -r command summary; do
  pages+=("jvmdiff-$command")
  page "jvmdiff-$command" "jvmdiff $command" "${summary,}" <(see_also jvmdiff)
done < <(jvmdiff --help | sed -n '/^Commands:/,/^$/{/^ /p}')
page jvmdiff jvmdiff 'find, shrink and explain disagreements between JVMs' \
  <(cat "$here/jvmdiff.h2m" && see_also "${pages[@]}" jvmdiff-java jvmdiff-nightly)
page jvmdiff-nightly jvmdiff-nightly 'replay, conform, fuzz and report as one CI job' <(see_also jvmdiff)
sed "s/@VERSION@/$version/" "$here/jvmdiff-java.1" | gzip -9n >"$out/jvmdiff-java.1.gz"
