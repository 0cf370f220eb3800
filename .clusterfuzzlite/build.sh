#!/bin/bash
# Run from the checkout's root. Leaves the fuzz targets and their seed corpora in $OUT.
# CMake takes $CC, $CFLAGS, $CXX and $CXXFLAGS from the environment.
set -euo pipefail
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
export CXX=${CXX:-${CC/clang/clang++}} CXXFLAGS=${CXXFLAGS:-$CFLAGS}

# The machine that runs the targets has neither library, so both are linked statically.
cmake -B "$tree" -DCMAKE_BUILD_TYPE=None -DDIFFTEST_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" \
    -DJANSSON_LIBRARY="$($CC -print-file-name=libjansson.a)" \
    -DSQLite3_LIBRARY="$($CC -print-file-name=libsqlite3.a)"
cmake --build "$tree" --parallel "$(nproc)" --target difftest fuzzers
fuzz/libfuzzer/make-seeds "$tree" "$tree/seeds"

mkdir -p "$OUT"
out=$(realpath "$OUT")
for seeds in "$tree"/seeds/*; do
    name=$(basename "$seeds")
    cp "$tree/$name" "$out/"
    cmake -E chdir "$seeds" cmake -E tar cf "$out/${name}_seed_corpus.zip" --format=zip .
done
