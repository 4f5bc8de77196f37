#!/usr/bin/env bash
# usage: follow.sh PLUGIN OUTPUT PASSES ARGUMENT...
# Runs the passes, prints the ledger, and writes the instrumented module.
after='verify<loopreport-ledger>,print<loopreport-ledger>,loopreport-instrument'
exec opt -load-pass-plugin "$1" -o "$2" -passes="loopreport-inventory,$3,$after" "${@:4}" 2>&1
