#!/usr/bin/env bash
# pip builds the package from a folder and from a git URL.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

builder=$TOROID_SOURCE/build-tools/bin/python
needs "$builder" git ccache
"$PYTHON" -c 'import numpy' 2>err || skip "NumPy is not installed"
unpack_source source

# Unoptimised, and with the same relative paths, so that the second build comes from the cache.
export SKBUILD_CMAKE_BUILD_TYPE=None SKBUILD_BUILD_DIR=build CMAKE_C_COMPILER_LAUNCHER=ccache
export CCACHE_DIR=$scratch/cache CCACHE_BASEDIR=$scratch TMPDIR=$scratch
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-2}
version=$("$TOROID" --version | cut -d ' ' -f 2)

# installs FOLDER REQUIREMENT [SETTING...]
installs() {
    runs "$builder" -m pip install --no-build-isolation --no-index --no-deps --no-cache-dir \
        --target "$@"
    rm -rf source/build
    [[ -f $1/toroid/py.typed && -d $1/toroid-$version.dist-info ]] || fail "$1 is incomplete"
    PYTHONPATH=$1 runs "$PYTHON" -c 'import toroid
print(toroid.__version__, toroid.partition([[1, 2], [4, 3]], 2, halo=0).cost)'
    prints "^$version 5$"
    runs "$1/bin/toroid" --version
}

installs from-folder ./source
installs from-git "git+file://$scratch/source"

[[ -e $build/libtoroid_mpi.so ]] || exit 0
installs with-mpi ./source --config-settings=cmake.define.TOROID_MPI=ON
allow_many_ranks
PYTHONPATH=with-mpi runs mpirun -np 1 "$PYTHON" -c 'import toroid.mpi
from mpi4py import MPI
print(toroid.mpi.partition(MPI.COMM_WORLD, (2, 2), [[1, 2], [4, 3]], (0, 0)).cost)'
prints '^10$'
