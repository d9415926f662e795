#!/usr/bin/env bash
# Runs a small study, with a fit and a search, on a real one-node Slurm, and checks that its files equal a local run's.
#
#   sudo envs/run tests/workflow/slurm.sh
#
# It needs root and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. CI does not run it.
set -euo pipefail

# Slurm listens on every interface, so it gets a network, and mounts, of its own.
if [ "${1:-}" != --inside ]; then
    exec unshare --net --mount --pid --fork --mount-proc --kill-child "$0" --inside
fi
ip link set lo up
ip link add slurm0 type veth peer name slurm1
ip address add 10.99.0.1/24 dev slurm0  # without an IPv4 address, Slurm's name look-ups fail
ip link set slurm0 up

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{etc,state,spool,local,cluster}
host=$(hostname -s)
cat > "$work/etc/slurm.conf" <<CONF
ClusterName=test
SlurmUser=root
SlurmctldHost=$host(127.0.0.1)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
mount --bind "$work/etc" /etc/slurm

mungekey --create --keyfile "$work/munge.key"
munged -F -f --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2> "$work/munged.log" &
timeout 20 bash -c 'until [ -S "$0" ]; do sleep 0.2; done' "$work/munge.socket"
slurmctld -D 2> "$work/slurmctld.log" &
slurmd -D 2> "$work/slurmd.log" &
timeout 60 bash -c 'until sinfo --noheader 2> /dev/null | grep -q idle; do sleep 1; done'

for place in local cluster; do
    cat > "$work/$place/mine.py" <<'PLUGIN'
import flocktui
@flocktui.model("slow")
class Slow(flocktui.LargeBirds):
    def turn(self, bird, rng):
        return super().turn(bird, rng) if rng.random() < 0.5 else flocktui.Move()
PLUGIN
    cat > "$work/$place/mine.yaml" <<'STUDY'
plugins: [mine.py]
runs: 20
sweeps: {a: {model: [large, flake, slow], birds: [5, 10]}}
tracks: {flock: {files: flock.csv, wingspan: 1.4}}
analyses:
  explain:
    fit: flock
    points: 2048
    ranges: {region_depth: {from: 25, to: 250}}
    candidates: {still: {model: large}, gusty: {model: migrants, ranges: {gust: {from: 0, to: 2}}}}
  best: {maximize: share_v, birds: 5, points: 16, ranges: {region_depth: {from: 25, to: 250}}}
STUDY
    (cd "$(dirname "$0")/../.." && python -c 'import sys
from tests.engine.analyses.planted import write_simulated_flight
write_simulated_flight(sys.argv[1], birds=9, region_depth=120)' "$work/$place/flock.csv")
done
(cd "$work/local" && flocktui run mine.yaml --cores 2 --quiet all)
(cd "$work/cluster" && flocktui run mine.yaml --slurm --slurm-status-command squeue)

completed=$(squeue --noheader --states COMPLETED | wc -l)
[ "$completed" -ge 2 ] || { echo "Slurm ran only $completed jobs." >&2; exit 1; }
# The logs and the status tell how the work was shared among jobs.
# A job that compiles imports more packages, so the lists of what each job read may differ.
diff --recursive --exclude logs --exclude .workflow --exclude 'dependencies-*.json' "$work"/{local,cluster}/results
echo "Slurm ran $completed jobs, and its files equal the local run's."
