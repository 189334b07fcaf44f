#!/usr/bin/env bash
# The manual's project fetches toroid from a git URL, here one made of the source archive.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

needs git gfortran
unpack_source source
mkdir project
example install.md c >project/model.c
example install.md cmake 2 | sed 's/^project(model C/& Fortran/' >project/CMakeLists.txt
example fortran.md fortran 1 >project/model.f90
cat >>project/CMakeLists.txt <<'END'
add_executable(fortran_model model.f90)
target_link_libraries(fortran_model PRIVATE toroid::fortran)
END
runs cmake -S project -B project/build -DTOROID_URL="file://$scratch/source"
runs cmake --build project/build --target model fortran_model \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
runs project/build/model
prints '^the largest load is 13$'
runs project/build/fortran_model
prints '^rank 5 has'

runs cmake --install project/build --prefix prefix
[[ ! -e prefix && ! -e project/build/CPackConfig.cmake ]] || fail "toroid installs with its user"
