#!/usr/bin/env bash
# Builds the fuzz targets into $OUT for ClusterFuzzLite and OSS-Fuzz, with their compiler, flags and engine. They run it
# from the top of the checkout. $OUT is then moved to a machine without a JDK or our libraries, so it holds those too.
set -euo pipefail

build=$WORK/jvmdiff
# A compiler newer than ours may have warnings that ours lacks.
make -s -f Makefile -f .clusterfuzzlite/build.mk BUILD="$build" JDK_HOME=jdk WARNINGS= fuzzers

# The C and C++ runtimes are the machine's own.
ldd "$OUT"/*_fuzzer | awk -v own="$OUT/" '$3 ~ /^\// && index($3, own) != 1 &&
  $1 !~ /^lib(c|m|resolv|gcc_s|stdc\+\+)\.so/ { print $3 }' | sort -u | xargs -r cp --target-directory "$OUT/lib"

for fuzzer in "$OUT"/*_fuzzer; do
  cp "$build/lib/jvmdiff/class.dict" "$fuzzer.dict"
  cp "$build/seeds.zip" "${fuzzer}_seed_corpus.zip"
  cp .clusterfuzzlite/fuzzer.options "$fuzzer.options"
done
