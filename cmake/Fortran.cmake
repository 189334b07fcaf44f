# A compiled module fits only its own compiler, so users get source: one file, and one for MPI.
set(fortran_dir ${PROJECT_BINARY_DIR}/fortran)
set(joined "! toroid ${PROJECT_VERSION} for Fortran. A program needs only the last module, toroid.\n")
foreach(module toroid_c toroid_calls toroid_grids toroid_inputs toroid_fields toroid_plans toroid)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS fortran/${module}.f90)
  file(READ fortran/${module}.f90 text)
  string(APPEND joined "\n${text}")
endforeach()
# By way of a copy, which leaves the file alone unless it has changed.
file(WRITE ${PROJECT_BINARY_DIR}/generated/toroid.f90 "${joined}")
configure_file(${PROJECT_BINARY_DIR}/generated/toroid.f90 ${fortran_dir}/toroid.f90 COPYONLY)
configure_file(fortran/toroid_mpi.f90 ${fortran_dir}/toroid_mpi.f90 COPYONLY)

include(cmake/toroidFortran.cmake)
toroid_add_fortran(${fortran_dir})
