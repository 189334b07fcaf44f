# libhwloc is loaded when a machine needs it, as libnetcdf is, so that it slows no other start.
find_path(HWLOC_INCLUDE_DIR hwloc/export.h HINTS ENV HWLOC_DIR ENV HWLOC_ROOT PATH_SUFFIXES include)
find_library(HWLOC_LIBRARY hwloc HINTS ENV HWLOC_DIR ENV HWLOC_ROOT PATH_SUFFIXES lib lib64)
if(NOT HWLOC_INCLUDE_DIR OR NOT HWLOC_LIBRARY OR HWLOC_LIBRARY MATCHES "\\.a$")
  message(STATUS "No shared libhwloc of version 2 or later was found, so hwloc is left out")
  return()
endif()

versioned_library(${HWLOC_LIBRARY} hwloc_path)
message(STATUS "Found hwloc: ${hwloc_path}")

target_compile_definitions(toroid_features INTERFACE TRD_HAVE_HWLOC TRD_HWLOC_PATH="${hwloc_path}")
target_include_directories(toroid_features SYSTEM INTERFACE ${HWLOC_INCLUDE_DIR})
target_link_libraries(toroid_dependencies INTERFACE ${CMAKE_DL_LIBS})
