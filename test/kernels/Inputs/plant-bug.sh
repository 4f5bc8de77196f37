#!/bin/sh
# usage: plant-bug.sh PROGRAM SOURCE SED-SCRIPT ARGUMENT...
# Builds PROGRAM from an edited copy of SOURCE, runs it and prints its status.
set -eu
program=$1 source=$2 edit=$3
shift 3
sed "$edit" "$source" >"$program.c"
clang -I "$(dirname "$source")" "$program.c" -o "$program" -lm
status=0
"$program" "$@" || status=$?
echo "exit status $status"
