# Each fuzz_NAME.c is a libFuzzer target, whose inputs are kept in corpus/NAME. Without libFuzzer, it
# becomes a test that runs those again.
file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz_*.c)
add_library(fuzz_support STATIC support.c)
target_include_directories(fuzz_support PUBLIC ../src)
target_link_libraries(fuzz_support PUBLIC toroid_static toroid_strict)

foreach(source ${targets})
  string(REGEX REPLACE "^fuzz_(.*)\\.c$" "\\1" name ${source})
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  if(TOROID_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    toroid_test(fuzz_${name} NEEDS fuzz_${name}
      COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  endif()
endforeach()
