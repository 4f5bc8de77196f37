#!/bin/sh
# usage: remote-shell.sh HOST COMMAND...
# Stands in for ssh: runs COMMAND here, with none of the caller's variables.
shift
exec env -i PATH=/usr/bin:/bin HOME="$HOME" LD_PRELOAD="$LOOPBACK" sh -c "$*"
