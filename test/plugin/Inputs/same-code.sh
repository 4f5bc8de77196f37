#!/usr/bin/env bash
# usage: same-code.sh SCRATCH SOURCE FLAG...
# Checks that the plugin changes no decision that the optimizer reports, and with
# --no-counters no instruction.
set -euo pipefail
scratch=$1
shift
mkdir -p "$scratch"

build() { # NAME FLAG...
  clang -w -c -o "$scratch/$1.o" "${@:2}" 2>"$scratch/$1.said"
}
code() { llvm-objdump -d "$scratch/$1.o" | tail -n +4; }

remarks=(-gline-tables-only '-Rpass=.*' '-Rpass-missed=loop-vectorize' '-Rpass-analysis=vectorize')
build plain "$@" "${remarks[@]}"
build counted "$@" "${remarks[@]}" "$(loopreport flags)"
grep -q 'Rpass' "$scratch/plain.said"
diff "$scratch/plain.said" "$scratch/counted.said"

build plain "$@"
build facts "$@" "$(loopreport flags --no-counters)"
llvm-readelf -S "$scratch/facts.o" | grep loopreport_facts >/dev/null
diff "$scratch/plain.said" "$scratch/facts.said"
diff <(code plain) <(code facts)
