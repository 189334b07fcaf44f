cmake_minimum_required(VERSION 3.16)
project(toroid VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Plans parallel work on grids and tori, with a proven bound for each plan")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" TOROID_IS_TOP)

option(TOROID_NETCDF "Read and write NetCDF, if libnetcdf is found" ON)
option(TOROID_HWLOC "Read hwloc XML and the local node, if libhwloc is found" ON)
option(TOROID_PNG "Write PNG pictures, if libpng is found" ON)
option(TOROID_OPENMP "Use several threads, if OpenMP is found" ON)
option(TOROID_MPI "Build libtoroid_mpi, if MPI is found" ON)
option(TOROID_TESTS "Build the tests and examples, if cmocka is found" ${TOROID_IS_TOP})
option(TOROID_INSTALL "Add the rules to install and to make packages" ${TOROID_IS_TOP})
option(TOROID_BENCH "Build the benchmark, which needs METIS, Scotch and Zoltan" OFF)
option(TOROID_WERROR "Treat warnings as errors" OFF)
option(TOROID_SANITIZE "Build with ASan and UBSan" OFF)

if(TOROID_IS_TOP AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(toroid_objects OBJECT ${library_sources})
target_include_directories(toroid_objects PRIVATE include src)
target_compile_definitions(toroid_objects PRIVATE TOROID_VERSION="${PROJECT_VERSION}")
target_link_libraries(toroid_objects PRIVATE toroid_strict toroid_features toroid_dependencies)
set_target_properties(toroid_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

foreach(kind shared static)
  string(TOUPPER ${kind} keyword)
  add_library(toroid_${kind} ${keyword} $<TARGET_OBJECTS:toroid_objects>)
  target_include_directories(toroid_${kind} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(toroid_${kind} PRIVATE $<BUILD_INTERFACE:toroid_dependencies>)
  set_target_properties(toroid_${kind} PROPERTIES OUTPUT_NAME toroid)
endforeach()
set_target_properties(toroid_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(toroid::toroid ALIAS toroid_shared)
add_library(toroid::static ALIAS toroid_static)

# Linked statically, so that it starts sooner and runs wherever it is copied.
file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(toroid ${program_sources})
target_link_libraries(toroid PRIVATE toroid_static toroid_strict m)

if(TOROID_MPI)
  include(cmake/MPI.cmake)
endif()
include(cmake/Fortran.cmake)
if(TOROID_INSTALL)
  include(cmake/Install.cmake)
  include(cmake/Packages.cmake)
endif()
if(TOROID_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TOROID_BENCH)
  add_subdirectory(bench)
endif()
