# Each tests/*/test_*.c is a cmocka program, and each tests/cli/test_*.sh drives the program.
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(STATUS "cmocka was not found, so the tests are left out")
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../src)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC
  toroid_static toroid_checked toroid_features toroid_dependencies ${CMOCKA_LIBRARY})

file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
if(APPLE) # whose linker cannot wrap calls
  list(FILTER unit_tests EXCLUDE REGEX "/test_no_memory|^differential/")
endif()
foreach(source ${unit_tests})
  string(REGEX REPLACE "/test_(.*)\\.c$" "_\\1" name ${source})
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE test_support)
  toroid_test(${name} COMMAND test_${name} NEEDS test_${name})
  if(source MATCHES "/test_no_memory")
    target_link_options(test_${name} PRIVATE
        LINKER:--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
  endif()
endforeach()
# Plain `./dev test` leaves out the tests that are labelled slow, to stay under five minutes.
if(TARGET test_faults_no_memory)
  set_tests_properties(faults_no_memory PROPERTIES LABELS slow)
endif()
if(TARGET test_differential_jobs)
  file(GLOB trials CONFIGURE_DEPENDS differential/*.c)
  target_sources(test_differential_jobs PRIVATE ${trials})
  target_link_options(test_differential_jobs PRIVATE
    LINKER:--wrap=trd_run_poll,--wrap=trd_budget_poll)
endif()
# This test writes its files with libnetcdf itself.
if(TOROID_NETCDF AND netcdf_path)
  target_link_libraries(test_io_netcdf PRIVATE ${NETCDF_LIBRARY})
endif()

file(GLOB examples CONFIGURE_DEPENDS ../examples/*.c)
foreach(source ${examples})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE toroid::toroid toroid_strict)
  toroid_test(example_${name} COMMAND example_${name} NEEDS example_${name})
endforeach()

# What a script runs besides the program: by the test's name, or for all in a folder.
set(base_locale_needs test_base_number)
set(base_symbols_needs toroid_shared)
set(checker_needs toroid-check)
set(examples_needs example_heat example_summa example_tiled)
set(full_needs toroid_installed example_pdgemm ${examples_needs})
set(mpi_needs toroid-probe toroid_record)
set(place_two_partition_needs example_two_partition)

file(GLOB script_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.sh)
foreach(script ${script_tests})
  string(REGEX REPLACE "/test_(.*)\\.sh$" "_\\1" name ${script})
  get_filename_component(folder ${script} DIRECTORY)
  toroid_test(${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}
    NEEDS toroid ${${name}_needs} ${${folder}_needs})
  # Scripts under full/ need heavy packages, or make a build of their own.
  if(folder STREQUAL full)
    set_tests_properties(${name} PROPERTIES LABELS full TIMEOUT 1800)
  endif()
endforeach()

if(TARGET toroid_mpi)
  add_subdirectory(mpi)
endif()
