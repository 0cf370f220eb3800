# What every guided fuzzer has, whichever lowering it is linked with.
add_library(difftest_entry OBJECT entry.c isolated.c serve.c session.c settings.c watcher.c)
target_link_libraries(difftest_entry PRIVATE difftest_settings)

# libdifftest.a, for a lowering that a user links in.
add_library(difftest_linked OBJECT linked.c)
target_link_libraries(difftest_linked PRIVATE difftest_settings)
add_library(difftest_library STATIC)
foreach(part linked entry fuzz db lowering oracle ir core)
  target_sources(difftest_library PRIVATE $<TARGET_OBJECTS:difftest_${part}>)
endforeach()
set_target_properties(difftest_library PROPERTIES EXPORT_NAME library
  OUTPUT_NAME difftest ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(STRINGS ${PROJECT_SOURCE_DIR}/core/family.h families REGEX "define DT_ENGINE_FAMILIES")
string(REGEX MATCHALL "\\([a-z0-9_]+\\)" families "${families}")
string(REGEX REPLACE "[()]" "" families "${families}")
set(DIFFTEST_FAMILIES ${families} PARENT_SCOPE)

file(GLOB readers CONFIGURE_DEPENDS readers/*_reader.c)
if(NOT DIFFTEST_FUZZING_ENGINE)
  # Compiled with every build, so that they cannot rot where there is no clang.
  add_library(difftest_unlinked OBJECT built_in.c readers/mutator.c ${readers}
              ${PROJECT_SOURCE_DIR}/examples/linked/lowering.c)
  target_include_directories(difftest_unlinked PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(difftest_unlinked PRIVATE difftest_settings)
  target_compile_definitions(difftest_unlinked PRIVATE DT_FUZZED_FAMILY="")
  return()
endif()

if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}) # --guided looks beside the program
endif()
add_custom_target(fuzzers)
function(add_fuzzer name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE difftest_fuzz ${DIFFTEST_FUZZING_ENGINE})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX) # libFuzzer is C++
  add_dependencies(fuzzers ${name})
endfunction()

foreach(family ${families})
  add_fuzzer(difftest-fuzz-${family} built_in.c $<TARGET_OBJECTS:difftest_entry>)
  target_compile_definitions(difftest-fuzz-${family} PRIVATE DT_FUZZED_FAMILY="${family}")
endforeach()
foreach(source ${readers})
  string(REGEX REPLACE ".*/(.*)_reader.c" "difftest-read-\\1" name ${source})
  add_fuzzer(${name} ${source} readers/mutator.c)
endforeach()
