# Builds the Fortran modules in the user's project, and only if one of its targets links them.

function(toroid_add_fortran_library name libraries)
  if(TARGET toroid::${name})
    return()
  endif()
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/toroid_${name}_modules)
  add_library(toroid_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(toroid_${name} PROPERTIES
    Fortran_MODULE_DIRECTORY ${modules} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(toroid_${name} INTERFACE $<BUILD_INTERFACE:${modules}>)
  target_link_libraries(toroid_${name} PUBLIC ${libraries})
  add_library(toroid::${name} ALIAS toroid_${name})
endfunction()

function(toroid_add_fortran folder)
  if(NOT CMAKE_Fortran_COMPILER_LOADED)
    return()
  endif()
  toroid_add_fortran_library(fortran toroid::toroid ${folder}/toroid.f90)
  if(TARGET toroid::mpi)
    find_package(MPI 3.0 COMPONENTS Fortran QUIET)
  endif()
  if(TARGET toroid::mpi AND MPI_Fortran_FOUND)
    toroid_add_fortran_library(mpi_fortran "toroid::mpi;MPI::MPI_Fortran"
      ${folder}/toroid.f90 ${folder}/toroid_mpi.f90)
  endif()
endfunction()
