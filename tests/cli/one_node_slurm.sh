#!/bin/sh
# Runs a shell command beside a one-node Slurm whose files are all in ./slurm. Start it as root, in
# host-name and process namespaces of its own: the daemons bind to the address of the host's name,
# which is made localhost here, and they end with the process namespace.
set -eu
hostname localhost
home=$PWD/slurm
mkdir -p "$home/state" "$home/spool"
export SLURM_CONF="$home/slurm.conf"
port=$((20000 + $(shuf -i 0-4999 -n 1) * 2))
# slurmd must load a cgroup plugin; this one does nothing until a job is confined, and none is.
echo CgroupPlugin=cgroup/v1 >"$home/cgroup.conf"
cat >"$SLURM_CONF" <<END
ClusterName=difftest
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$port
SlurmdPort=$((port + 1))
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
SlurmctldLogFile=$home/slurmctld.log
SlurmdLogFile=$home/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=localhost Default=YES
END
trap '[ $? = 0 ] || tail "$home"/*.log >&2' EXIT
mungekey --create --keyfile "$home/munge.key"
munged --force --key-file "$home/munge.key" --socket "$home/munge.socket" \
    --pid-file "$home/munge.pid" --seed-file "$home/munge.seed" --log-file "$home/munge.log"
slurmctld
slurmd
timeout 60 sh -c 'until sinfo --noheader --format=%T | grep -qx idle; do sleep 0.1; done'
timeout 200 sh -ec "$1"
