# libtoroid_mpi and toroid-probe. The library holds all of libtoroid too, since it shares its insides.
find_package(MPI 3.0 COMPONENTS C QUIET)
if(NOT MPI_C_FOUND)
  message(STATUS "No MPI was found, so libtoroid_mpi is left out")
  return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.c mpi/distributed/*.c)
add_library(toroid_mpi_objects OBJECT ${mpi_sources})
target_include_directories(toroid_mpi_objects PRIVATE include mpi src)
target_link_libraries(toroid_mpi_objects PRIVATE MPI::MPI_C toroid_strict)
set_target_properties(toroid_mpi_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(toroid_mpi SHARED $<TARGET_OBJECTS:toroid_mpi_objects> $<TARGET_OBJECTS:toroid_objects>)
target_include_directories(toroid_mpi PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(toroid_mpi PUBLIC MPI::MPI_C PRIVATE toroid_dependencies)
set_target_properties(toroid_mpi PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(toroid::mpi ALIAS toroid_mpi)

add_executable(toroid-probe mpi/program/probe.c)
target_link_libraries(toroid-probe PRIVATE toroid::mpi toroid_strict)

if(TOROID_TESTS)
  add_subdirectory(examples/mpi)
endif()
