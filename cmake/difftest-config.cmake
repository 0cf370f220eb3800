# find_package(difftest) gives the targets difftest::difftest (the program) and difftest::library,
# and this function:
#
#   difftest_add_fuzzer(NAME FAMILY family [SOURCES file...])
#
# It makes the executable NAME, a libFuzzer program under ASan and UBSan, from sources that define
# difftest_lower. Link the lowering's libraries to it as to any other target.
include(CMakeFindDependencyMacro)
find_dependency(SQLite3)
find_library(DIFFTEST_JANSSON_LIBRARY jansson REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/difftest-targets.cmake)
set_property(TARGET difftest::library PROPERTY INTERFACE_LINK_LIBRARIES
  SQLite::SQLite3 ${DIFFTEST_JANSSON_LIBRARY} ${CMAKE_DL_LIBS} m)

function(difftest_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" FAMILY SOURCES)
  if(NOT given_FAMILY OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: difftest_add_fuzzer(NAME FAMILY family [SOURCES file...])")
  endif()
  if(CMAKE_C_COMPILER_ID MATCHES Clang)
    set(family_file ${CMAKE_CURRENT_BINARY_DIR}/${name}_family.c)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    set(family_file ${CMAKE_CURRENT_BINARY_DIR}/${name}_family.cpp)
  else()
    message(FATAL_ERROR "libFuzzer needs clang: configure a new folder with CC=clang CXX=clang++")
  endif()
  file(CONFIGURE OUTPUT ${family_file} CONTENT "const char *difftest_family = \"${given_FAMILY}\";\n")

  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(${name} ${given_SOURCES} ${family_file})
  target_compile_options(${name} PRIVATE ${sanitizers} -g)
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE difftest::library)
endfunction()
