#!/usr/bin/env bash
# usage: same-link.sh SOURCE FLAG...
# Like same-code.sh, for a link of SOURCE's two PARTs with LTO, in this directory.
set -euo pipefail
source=$1
shift

build() { # NAME FLAG...
  for part in 1 2; do
    clang -w "${@:2}" -DPART=$part -c "$source" -o $part.o
  done
  rm -f lto*
  clang++ "${@:2}" 1.o 2.o -o lto -Wl,--save-temps,--thinlto-jobs=1 \
    -Wl,-mllvm,-pass-remarks=.*,-mllvm,-pass-remarks-missed=loop-vectorize >said
  # The names of the locals that ThinLTO exports hold a hash of the bitcode.
  sed -E 's/\.llvm\.[0-9]+//g' said >"$1.said"
  llvm-objdump -d lto.lto*.o | sed -E 's/\.llvm\.[0-9]+//g' >"$1.code"
}

build plain "$@" -gline-tables-only
grep -q 'inlined into' plain.said
build counted "$@" "$(loopreport flags)"
diff plain.said counted.said
build facts "$@" "$(loopreport flags --no-counters)"
llvm-readelf -S lto | grep loopreport_facts >/dev/null
diff plain.code facts.code
