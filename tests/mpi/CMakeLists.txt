# Each on_*.c is a cmocka program that every rank runs. They link the library's objects, so that
# they can reach its insides and make its allocations fail.
add_library(mpi_test_support STATIC ranks.c $<TARGET_OBJECTS:toroid_mpi_objects>)
target_include_directories(mpi_test_support PUBLIC ${PROJECT_SOURCE_DIR}/mpi)
target_link_libraries(mpi_test_support PUBLIC test_support MPI::MPI_C)
add_custom_target(mpi_tests DEPENDS toroid-probe)
if(TARGET toroid_record)
  add_dependencies(mpi_tests toroid_record)
endif()

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} on_*.c)
if(APPLE) # whose linker cannot wrap calls
  list(REMOVE_ITEM programs on_no_memory.c)
endif()
foreach(source ${programs})
  string(REGEX REPLACE "^on_(.*)\\.c$" "mpi_\\1" name ${source})
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE mpi_test_support)
  add_dependencies(mpi_tests test_${name})
  if(source STREQUAL on_no_memory.c)
    target_link_options(test_${name} PRIVATE
        LINKER:--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
  endif()
  foreach(ranks 1 2 3 6)
    # Ranks wait for each other by spinning, so they are many times slower beside another test.
    toroid_test(${name}_${ranks} NEEDS test_${name}
      COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/launch.sh ${ranks} $<TARGET_FILE:test_${name}>
      PROPERTIES TIMEOUT 600 RUN_SERIAL ON ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
    if(NOT ranks EQUAL 2)
      set_tests_properties(${name}_${ranks} PROPERTIES LABELS slow)
    endif()
  endforeach()
endforeach()

add_executable(test_mpi_alone alone.c)
target_link_libraries(test_mpi_alone PRIVATE mpi_test_support)
add_dependencies(mpi_tests test_mpi_alone)
toroid_test(mpi_alone COMMAND test_mpi_alone NEEDS test_mpi_alone)

add_executable(test_mpi_session session.c)
target_link_libraries(test_mpi_session PRIVATE toroid::mpi toroid_checked)
add_dependencies(mpi_tests test_mpi_session)
toroid_test(mpi_session_2 NEEDS test_mpi_session
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/launch.sh 2 $<TARGET_FILE:test_mpi_session>
  PROPERTIES RUN_SERIAL ON ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
