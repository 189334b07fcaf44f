# shellcheck shell=bash
# A Slurm cluster whose nodes are all this computer. Source this first: it starts the test again in
# namespaces of its own, where nobody else can reach the daemons, and none outlives the test.
PATH=$PATH:/usr/sbin
if [[ -z ${TOROID_IN_NAMESPACES:-} ]]; then
    isolate=(unshare --net --pid --fork --kill-child --mount-proc)
    if ! hash slurmctld slurmd srun ip || ! "${isolate[@]}" true; then
        echo "skipped: it needs Slurm, iproute2 and the right to make namespaces"
        exit 77
    fi
    TOROID_IN_NAMESPACES=1 exec "${isolate[@]}" bash "$0"
fi

# start_slurm HOSTS NODE_SETTINGS [SETTING...]
start_slurm() {
    local hosts host variable
    for variable in ${!SLURM_@} ${!SBATCH_@} ${!SALLOC_@}; do unset "$variable"; done
    ip link set lo up
    # Slurm resolves no address while 127.0.0.1 is the only one.
    ip address add 127.0.0.2/8 dev lo
    mkdir slurm
    export SLURM_CONF=$PWD/slurm.conf
    printf '%s\n' ClusterName=test "SlurmctldHost=$(hostname -s)(127.0.0.1)" AuthType=auth/none \
        CredType=cred/none MailProg=/bin/true "StateSaveLocation=$PWD/slurm" \
        "SlurmdSpoolDir=$PWD/slurm/%n" "SlurmctldPidFile=$PWD/slurm/pid" \
        "SlurmdPidFile=$PWD/slurm/%n.pid" ProctrackType=proctrack/pgid SelectType=select/cons_tres \
        SelectTypeParameters=CR_Core SlurmdParameters=config_overrides "${@:3}" >slurm.conf
    mapfile -t hosts < <(scontrol show hostnames "$1")
    for host in "${!hosts[@]}"; do
        echo "NodeName=${hosts[host]} NodeAddr=127.0.0.1 NodeHostname=localhost Port=$((7000 + host)) $2"
    done >>slurm.conf
    echo "PartitionName=all Nodes=ALL Default=YES" >>slurm.conf
    slurmctld -D &>slurm/log &
    for host in "${hosts[@]}"; do
        slurmd -D -N "$host" &>"slurm/$host.log" &
    done
    for _ in {1..240}; do
        [[ $(sinfo -h -t idle -o %D 2>err) != "${#hosts[@]}" ]] || return 0
        sleep 0.5
    done
    cp slurm/log out
    fail "the nodes did not come up"
}
