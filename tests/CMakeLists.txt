# Each tests/FOLDER/NAME_test.c is a cmocka program and a ctest test, both named FOLDER_NAME_test.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support OBJECT ${support})
target_link_libraries(test_support PUBLIC difftest_settings ${CMOCKA_LIBRARY})
target_compile_definitions(test_support PUBLIC
  DT_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" DT_BUILD_FOLDER="${PROJECT_BINARY_DIR}")

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(program ${programs})
  string(REGEX REPLACE "^(.*)/(.*)\\.c$" "\\1_\\2" name ${program})
  add_executable(${name} ${program})
  target_link_libraries(${name} PRIVATE test_support difftest_layers)
  add_dependencies(${name} difftest)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  # These drive programs that are instrumented already or are not ours, or build the project again.
  if(program MATCHES "^(browser|libfuzzer|release|triton)/")
    set_tests_properties(${name} PROPERTIES LABELS slow)
  endif()
endforeach()

# The check of the interpreter against the host, which a test and a benchmark share.
file(GLOB host CONFIGURE_DEPENDS host/*.c)
list(FILTER host EXCLUDE REGEX "_test\\.c$")
add_library(test_host STATIC ${host})
target_link_libraries(test_host PUBLIC difftest_layers)
target_link_libraries(host_agreement_test PRIVATE test_host)

add_subdirectory(bench)
