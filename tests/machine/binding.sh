# shellcheck shell=bash
# What the tests with real launchers share. Every rank runs on this computer.
# shellcheck source=tests/cli/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/support.sh"
[[ -r /proc/self/status ]] || skip "there is no /proc to show a binding"
# Inside a batch job a launcher would reach for the job's other nodes.
for variable in ${!SLURM_@} ${!PBS_@} ${!LSB_@} PE_HOSTFILE; do unset "$variable"; done

"$TOROID" place --machine local --pattern stencil:1 --json >out 2>err || {
    grep -q 'has no hwloc' err && skip "this build has no hwloc"
    fail "the local node cannot be read"
}
ranks=$(jq '[.processors, 4] | min' out)

# Saves as plan.json a placement on this computer's cores, its ranks turned round so that the
# launcher's own order cannot pass for it.
exits 0 place --machine local --pattern "stencil:$ranks" --json
jq '(.processor_of_rank, .machine.unit_of_rank, .machine.cpu_of_rank) |= (sort | .[1:] + .[:1])' \
    out >plan.json

# A rank's first CPU is that of its core, whether or not the core has more threads.
cat >report <<'END'
#!/bin/sh
echo "${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}} $(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/self/status)"
END
chmod +x report

# Saves as wide.json a placement of one rank with two cores, and lists all CPUs that a rank may use.
cat >report_all <<'END'
#!/bin/sh
sed -n 's/^Cpus_allowed_list:[^0-9]*//p' /proc/self/status
END
chmod +x report_all
if ((ranks > 1)); then
    succeeds place --machine local --cores-per-rank 2 --pattern stencil:1 -o wide.json
fi

# Prints a list such as 0-2,8 with a CPU on each line.
expand_cpus() {
    tr , '\n' | awk -F- '{ for (cpu = $1; cpu <= $NF; cpu++) print cpu }'
}

# binds_both_cores LAUNCHER ARGUMENT...: a launcher may add the cores' further threads.
binds_both_cores() {
    timeout -k 10 120 "$@" ./report_all >out 2>err </dev/null || fail "$1 failed"
    jq -r '.machine.cpus_of_rank[0]' wide.json | expand_cpus >expected
    [[ $(expand_cpus <out | grep -cxFf expected) == 2 ]] || fail "the rank lacks one of its cores"
}

# binds_as_planned LAUNCHER ARGUMENT...
binds_as_planned() {
    timeout -k 10 120 "$@" ./report >out 2>err </dev/null || fail "$1 failed"
    jq -r '.machine.cpu_of_rank | to_entries[] | "\(.key) \(.value)"' plan.json >expected
    sort -n out | cmp -s - expected || fail "the ranks and their CPUs are not $(tr '\n' ',' <expected)"
}
