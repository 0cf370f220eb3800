# The target `fuzzers`. libFuzzer needs clang and instrumented code, so it builds the project once
# more in a tree of its own, and leaves the fuzz targets beside the program.
set(DIFFTEST_FUZZER_FLAGS
    "-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
    CACHE STRING "How clang compiles the fuzz targets")
find_program(DIFFTEST_CLANG clang)
find_program(DIFFTEST_CLANGXX clang++)

execute_process(
  COMMAND ${DIFFTEST_CLANGXX} -fsanitize=fuzzer,address -Wl,--unresolved-symbols=ignore-all
          -x c /dev/null -o ${PROJECT_BINARY_DIR}/CMakeFiles/empty-fuzzer
  RESULT_VARIABLE cannot_link OUTPUT_QUIET ERROR_QUIET)
if(cannot_link)
  message(STATUS "No fuzz targets: they need clang and libFuzzer (Debian: clang libclang-rt-dev)")
  return()
endif()

set(tree ${PROJECT_BINARY_DIR}/instrumented)
add_custom_command(OUTPUT ${tree}/configured
  COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${tree} -G ${CMAKE_GENERATOR}
          --log-level=WARNING -DCMAKE_BUILD_TYPE=None
          -DCMAKE_C_COMPILER=${DIFFTEST_CLANG} -DCMAKE_CXX_COMPILER=${DIFFTEST_CLANGXX}
          -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
          -DCMAKE_C_FLAGS=${DIFFTEST_FUZZER_FLAGS} -DCMAKE_CXX_FLAGS=${DIFFTEST_FUZZER_FLAGS}
          -DCMAKE_RUNTIME_OUTPUT_DIRECTORY=${PROJECT_BINARY_DIR}
          -DDIFFTEST_FUZZING_ENGINE=-fsanitize=fuzzer -DDIFFTEST_WERROR=${DIFFTEST_WERROR}
  COMMAND ${CMAKE_COMMAND} -E touch ${tree}/configured
  COMMENT "Configuring the fuzz targets" VERBATIM)

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(by_default ALL)
if(DIFFTEST_SANITIZE)
  unset(by_default)
endif()
add_custom_target(fuzzers ${by_default}
  COMMAND ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS
          ${CMAKE_COMMAND} --build ${tree} --target fuzzers --parallel ${cores}
  DEPENDS ${tree}/configured VERBATIM)
