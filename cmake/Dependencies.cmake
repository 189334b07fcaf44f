# The libraries that libtoroid uses, gathered in toroid_dependencies.
add_library(toroid_dependencies INTERFACE)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h)
find_library(JANSSON_LIBRARY jansson)
if(NOT JANSSON_INCLUDE_DIR OR NOT JANSSON_LIBRARY)
  message(FATAL_ERROR "jansson was not found; on Debian and Ubuntu it is libjansson-dev")
endif()
target_include_directories(toroid_dependencies SYSTEM INTERFACE ${JANSSON_INCLUDE_DIR})
target_link_libraries(toroid_dependencies INTERFACE
  ${JANSSON_LIBRARY} ZLIB::ZLIB Threads::Threads m)

if(TOROID_OPENMP)
  find_package(OpenMP COMPONENTS C)
  if(OpenMP_C_FOUND)
    target_link_libraries(toroid_dependencies INTERFACE OpenMP::OpenMP_C)
  endif()
endif()

if(TOROID_PNG)
  find_package(PNG)
  if(PNG_FOUND)
    target_link_libraries(toroid_dependencies INTERFACE PNG::PNG)
    target_compile_definitions(toroid_features INTERFACE TRD_HAVE_PNG)
  endif()
endif()

# The versioned name, which is there without the development package and fits the headers.
function(versioned_library library result)
  get_filename_component(path ${library} REALPATH)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" versioned ${path})
  if(EXISTS ${versioned})
    set(path ${versioned})
  endif()
  set(${result} ${path} PARENT_SCOPE)
endfunction()

if(TOROID_HWLOC)
  include(${CMAKE_CURRENT_LIST_DIR}/Hwloc.cmake)
endif()

if(TOROID_NETCDF)
  include(${CMAKE_CURRENT_LIST_DIR}/NetCDF.cmake OPTIONAL)
endif()
