#!/usr/bin/env bash
# Open MPI binds each rank where an exported rankfile says.
# shellcheck source=tests/machine/binding.sh
source "$(dirname "$0")/binding.sh"

mpirun=$(command -v mpirun.openmpi || command -v mpirun) || skip "mpirun is not installed"
version=$("$mpirun" --version 2>&1 || true)
[[ $version == *"Open MPI"* || $version == *OpenRTE* ]] || skip "mpirun is not Open MPI's"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_oob_tcp_if_include=lo
export HWLOC_COMPONENTS=-gl,-opencl TMPDIR=$PWD

# Runs the command that the export gives.
launch() {
    succeeds export "$1" --as rankfile -o rankfile
    succeeds export "$1" --as rankfile --command
    read -ra words < <(sed 's/^mpirun//; s/ PROGRAM.*//' out)
    binds_as_planned "$mpirun" "${words[@]}"
}

if [[ $version == *") "[5-9].* ]]; then
    succeeds export plan.json --as rankfile -o rankfile
    binds_as_planned "$mpirun" -np "$ranks" --map-by rankfile:file=rankfile
else
    launch plan.json
    jq '.machine |= (.unit = "cpu" | .unit_of_rank = .cpu_of_rank)' plan.json >physical.json
    launch physical.json
fi
