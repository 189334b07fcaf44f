# shellcheck shell=bash
# What the tests of the installed product share.
# shellcheck source=tests/cli/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/support.sh"

build=$(dirname "$TOROID")
export PYTHON=${PYTHON:-/usr/bin/python3}
unset TOROID_LIBRARY PYTHONPATH LD_LIBRARY_PATH
export PYTHONDONTWRITEBYTECODE=1 CMAKE_GENERATOR=Ninja

needs() {
    local command
    for command; do
        command -v "$command" >/dev/null || skip "$command is not installed"
    done
}

# Lets mpirun start more ranks than there are cores, in a container too.
allow_many_ranks() {
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_NUM_THREADS=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_btl=self,vader
}

# runs COMMAND...: it must succeed. What it prints is left in the files `out` and `err`.
runs() {
    "$@" >out 2>err || {
        tail -n 60 out >&2
        fail "$*"
    }
}

# Installs into one folder and moves that, to show that nothing depends on the place.
install_toroid() {
    prefix=$scratch/prefix
    runs cmake --install "$build" --prefix "$scratch/elsewhere"
    mv elsewhere "$prefix"
    libraries=$(dirname "$(find "$prefix" -name libtoroid.a)")
    export PKG_CONFIG_PATH=$libraries/pkgconfig CMAKE_PREFIX_PATH=$prefix
}

# example PAGE LANGUAGE [NUMBER]: prints a page's blocks of code in a language, or one of them.
example() {
    awk -v fence="\`\`\`$2" -v wanted="${3:-}" '
        $0 == "```" { inside = 0 }
        inside && (wanted == "" || wanted == count) { print; found = 1 }
        $0 == fence { inside = 1; count++ }
        END { exit !found }' "$TOROID_SOURCE/docs/$1" || fail "docs/$1 has no $2 example ${3:-}"
}

# unpack_source FOLDER: makes a git repository of the source archive.
unpack_source() {
    runs cpack --config "$build/CPackSourceConfig.cmake" -B archive
    mkdir "$1"
    tar -xzf archive/toroid-*.tar.gz -C "$1" --strip-components=1
    [[ ! -e $1/.git && ! -e $1/build ]] || fail "the archive holds more than the source"
    runs git -C "$1" init
    runs git -C "$1" add .
    runs git -C "$1" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
        commit --quiet -m "Add the source"
}
