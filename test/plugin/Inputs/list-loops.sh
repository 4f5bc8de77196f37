#!/usr/bin/env bash
# Runs ./a.out, and prints the function, iterations and vectorization of its loops.
set -euo pipefail
rm -rf out
LOOPREPORT_OUTPUT=out ./a.out
loopreport out --format json | python3 -c '
import json, sys
for loop in json.load(sys.stdin)["loops"]:
    print(loop["function"], loop["iterations"], loop["vectorized"])'
echo end
