# Each example whose libraries are found becomes examples/mpi/NAME in the build folder.
function(mpi_example name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "SOURCES;LIBRARIES")
  add_executable(example_${name} ${name}.c example.c ${its_SOURCES})
  target_link_libraries(example_${name} PRIVATE toroid::mpi toroid_strict m ${its_LIBRARIES})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
endfunction()

mpi_example(heat SOURCES ocean.c)

find_path(CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas)
find_library(CBLAS_LIBRARY NAMES openblas cblas blas)
if(CBLAS_INCLUDE_DIR AND CBLAS_LIBRARY)
  include_directories(SYSTEM ${CBLAS_INCLUDE_DIR})
  mpi_example(summa SOURCES matrices.c LIBRARIES ${CBLAS_LIBRARY})
  mpi_example(tiled SOURCES matrices.c LIBRARIES ${CBLAS_LIBRARY})
endif()

# Debian has a ScaLAPACK for each MPI, and only the one for the MPI in use will do.
set(flavour openmpi)
if(MPI_C_LIBRARIES MATCHES mpich)
  set(flavour mpich)
endif()
find_library(SCALAPACK_LIBRARY NAMES scalapack-${flavour} scalapack)
if(SCALAPACK_LIBRARY)
  mpi_example(pdgemm LIBRARIES ${SCALAPACK_LIBRARY})
endif()
