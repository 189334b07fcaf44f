#!/usr/bin/env bash
# The conda recipe builds, and its package runs the main job. Both download from conda-forge, so
# ./dev does not install the two programs, and this runs only where they are present.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

needs rattler-build conda git
unpack_source source
export CONDA_ENVS_PATH=$scratch/environments CONDA_ALWAYS_YES=true CONDA_REGISTER_ENVS=false
example install.md sh 3 >commands.sh
runs env -C source bash -e "$scratch/commands.sh"

programs=$scratch/environments/toroid/bin
TOROID=$programs/toroid
succeeds partition "$TOROID_SOURCE/examples/ocean.nc" --cells below:0 --weight 1 --parts 16 -o plan.json
succeeds verify plan.json
runs "$programs/python" -c 'import toroid
print(toroid.partition([[1, 2], [4, 3]], 2, halo=0).cost)'
prints '^5$'
