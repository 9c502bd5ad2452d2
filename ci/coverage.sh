#!/usr/bin/env bash
# Measures which lines of the VM a campaign reaches, by llvm-cov, and fails below 90% in any of its four parts.
# Usage: ci/coverage.sh [SECONDS [jvmdiff fuzz options]]. Leaves each line's count in build/coverage/lines.txt.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
build=$PWD/build/coverage
vm=$build/bin/jvmdiff-java

make -s build/bin/jvmdiff
# A runner is killed, and never exits, so the counters have to live in the file itself (%c).
make -s BUILD=build/coverage build/coverage/bin/jvmdiff-java \
  CFLAGS='-O1 -DFEW_SEQUENCES= -Qunused-arguments -fprofile-instr-generate -fcoverage-mapping -mllvm -runtime-counter-relocation'
rm -rf "$build/run"
mkdir -p "$build/run"
subject=$(printf '%q ' env "LLVM_PROFILE_FILE=$build/run/%c%m.profraw" "$vm" -Xss8m)
# A finding does not spoil the measurement.
build/bin/jvmdiff fuzz --time "$seconds" --no-sandbox --out "$build/run/out" \
  --subject "$subject" --subject "$subject -Xplain" "${@:2}" || [ $? = 1 ]

llvm-profdata-19 merge "$build"/run/*.profraw -o "$build/run/profile"
cov() { llvm-cov-19 "$1" "$build/lib/jvmdiff/libjvm.so" -instr-profile "$build/run/profile" "${@:2}"; }
mapfile -t parts < <(grep -v '^#' ci/vm-parts.txt)
status=0
: >"$build/lines.txt"
for row in "${parts[@]}"; do
  read -r part folder left_out <<<"$row"
  sources=(-ignore-filename-regex "/(${left_out// /|})\.[ch]\$" "$folder")
  cov show "${sources[@]}" >>"$build/lines.txt"
  cov report "${sources[@]}" | awk -v part="$part" '$1 == "TOTAL" {
    printf "%-12s %5d of %5d lines  %s\n", part, $8 - $9, $8, $10; exit $10 + 0 < 90 }' || status=1
done
exit $status
