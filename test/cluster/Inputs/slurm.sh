#!/usr/bin/env bash
# Sourced by a test. Starts a Slurm cluster of two nodes on loopback, from a
# private folder, and stops it when the test's shell exits.

# Slurm listens on the address that this machine's name stands for.
if [[ $(getent ahostsv4 "$(hostname)") != 127.* ]]; then
  echo "$(hostname) must stand for a loopback address; see /etc/hosts" >&2
  exit 1
fi

# Not under the build tree, since a socket's path has at most 107 bytes.
slurm_dir=$(mktemp -d)
slurm_daemons=()
PATH=$PATH:/usr/sbin
export SLURM_CONF=$slurm_dir/slurm.conf

# usage: await COMMAND...
await() {
  local end=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < end)) || { echo "gave up waiting for: $*" >&2 && return 1; }
    sleep 0.1
  done
}
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
nodes_are_idle() { [[ $(sinfo --noheader --format=%D --states=idle) == 2 ]]; }

stop_slurm() {
  local status=$? daemon
  if ((status != 0)); then
    tail -n 20 "$slurm_dir"/*.log >&2
    scancel --me && await queue_is_empty
  fi
  for daemon in "${slurm_daemons[@]}"; do
    kill "$daemon" && wait "$daemon"
  done
  rm -rf "$slurm_dir"
  exit "$status"
}
trap 'stop_slurm || true' EXIT
trap 'exit 1' HUP INT TERM

# usage: daemon LOG COMMAND...
daemon() {
  "${@:2}" >"$slurm_dir/$1.log" 2>&1 &
  slurm_daemons=("$!" "${slurm_daemons[@]}")
}

read -ra ports < <(python3 -c '
import socket
servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]
print(*(each.getsockname()[1] for each in servers))')

cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=${ports[0]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$slurm_dir/munge.socket
StateSaveLocation=$slurm_dir/state
SlurmdSpoolDir=$slurm_dir/spool-%n
SlurmctldPidFile=$slurm_dir/slurmctld.pid
SlurmdPidFile=$slurm_dir/%n.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=2
NodeName=one NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=${ports[1]} CPUs=2
NodeName=two NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=${ports[2]} CPUs=2
PartitionName=all Nodes=one,two Default=YES State=UP
END

mungekey --create --keyfile="$slurm_dir/munge.key"
# --force lets the socket lie in a folder that only this user can enter.
daemon munged munged --foreground --force --key-file="$slurm_dir/munge.key" \
  --socket="$slurm_dir/munge.socket" --pid-file="$slurm_dir/munge.pid" \
  --seed-file="$slurm_dir/munge.seed"
await test -S "$slurm_dir/munge.socket"
daemon slurmctld slurmctld -D
daemon one slurmd -D -N one
daemon two slurmd -D -N two
await nodes_are_idle
