# The harness needs glibc 2.36 and GLib 2.74, which the older base image lacks.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
COPY . $SRC/jvmdiff
WORKDIR $SRC/jvmdiff
# The image brings its own compiler, engines and sanitizers.
RUN apt-get update && apt-get install -y --no-install-recommends \
    $(awk '$1 == "build" && $2 !~ /clang|llvm|lld|afl/ { print $2 }' ci/packages.txt)
COPY .clusterfuzzlite/build.sh $SRC/
