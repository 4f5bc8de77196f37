#!/bin/sh
# usage: fails.sh COMMAND...
# Succeeds if COMMAND exits with 2 and writes nothing to standard output.
# Prints what it wrote to standard error.
exec 3>&1
output=$("$@" 2>&3)
status=$?
[ "$status" -eq 2 ] && [ -z "$output" ]
