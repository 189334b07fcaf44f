# toroid_test(NAME COMMAND word... [NEEDS target...] [PROPERTIES name value...])
# The target needs_NAME builds what the test needs, for `./dev test NAME`. A target that this build
# lacks is left out, and the test then skips with status 77.
function(toroid_test name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "COMMAND;NEEDS;PROPERTIES")
  add_test(NAME ${name} COMMAND ${its_COMMAND})
  # The timeout only ends a test that hangs, so it leaves room for a slow, sanitized build.
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77 ${its_PROPERTIES})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    TOROID=$<TARGET_FILE:toroid> TOROID_SOURCE=${PROJECT_SOURCE_DIR})
  add_custom_target(needs_${name})
  foreach(target ${its_NEEDS})
    if(TARGET ${target})
      add_dependencies(needs_${name} ${target})
    endif()
  endforeach()
endfunction()
