# libnetcdf is not linked but loaded when a file needs it, since it brings HDF5 and curl and would
# slow every start. So the build needs its headers, and the name of its shared library.
find_path(NETCDF_INCLUDE_DIR netcdf_mem.h HINTS ENV NETCDF_DIR ENV NETCDF_ROOT PATH_SUFFIXES include)
find_library(NETCDF_LIBRARY netcdf HINTS ENV NETCDF_DIR ENV NETCDF_ROOT PATH_SUFFIXES lib lib64)
if(NOT NETCDF_INCLUDE_DIR OR NOT NETCDF_LIBRARY OR NETCDF_LIBRARY MATCHES "\\.a$")
  message(STATUS "No shared libnetcdf was found, so NetCDF is left out")
  return()
endif()

versioned_library(${NETCDF_LIBRARY} netcdf_path)
message(STATUS "Found NetCDF: ${netcdf_path}")

target_compile_definitions(toroid_features INTERFACE
  TRD_HAVE_NETCDF TRD_NETCDF_PATH="${netcdf_path}")
target_include_directories(toroid_features SYSTEM INTERFACE ${NETCDF_INCLUDE_DIR})
target_link_libraries(toroid_dependencies INTERFACE ${CMAKE_DL_LIBS})
