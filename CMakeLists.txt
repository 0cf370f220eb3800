cmake_minimum_required(VERSION 3.18)
project(difftest VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Finds wrong lowerings in accelerator compilers without the hardware")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")

option(DIFFTEST_WERROR "Treat compiler warnings as errors" OFF)
option(DIFFTEST_SANITIZE "Build with ASan and UBSan" OFF)
set(DIFFTEST_FUZZING_ENGINE "" CACHE STRING
    "Link fuzz targets in this tree with this engine, such as -fsanitize=fuzzer")

if(DIFFTEST_FUZZING_ENGINE)
  enable_language(CXX)
endif()

include(GNUInstallDirs)
find_package(SQLite3 REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)

add_library(difftest_settings INTERFACE)
target_include_directories(difftest_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(difftest_settings INTERFACE _GNU_SOURCE DT_VERSION="${PROJECT_VERSION}")
target_compile_options(difftest_settings INTERFACE
  -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
  -Wno-missing-field-initializers $<$<BOOL:${DIFFTEST_WERROR}>:-Werror>)
target_link_libraries(difftest_settings INTERFACE
  SQLite::SQLite3 ${JANSSON_LIBRARY} ${CMAKE_DL_LIBS} m)
if(DIFFTEST_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(difftest_settings INTERFACE ${sanitizers} -O1 -g1)
  target_link_options(difftest_settings INTERFACE ${sanitizers})
endif()

# A library a folder, with the layers that it stands on. scripts/check-layers holds includes to this.
function(add_layer layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.c)
  list(FILTER sources EXCLUDE REGEX "/fuzz/libfuzzer/")
  list(TRANSFORM ARGN PREPEND difftest_)
  add_library(difftest_${layer} STATIC ${sources})
  target_link_libraries(difftest_${layer} PUBLIC ${ARGN})
endfunction()
add_layer(core settings)
add_layer(ir core)
add_layer(oracle ir)
add_layer(lowering ir)
add_layer(db oracle)
add_layer(fuzz db lowering)
add_layer(reports fuzz)
include(cmake/embed.cmake)
add_library(difftest_layers ALIAS difftest_reports)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c)
add_executable(difftest ${sources})
target_link_libraries(difftest PRIVATE difftest_layers)

add_subdirectory(fuzz/libfuzzer)
if(DIFFTEST_FUZZING_ENGINE)
  return()
endif()
include(cmake/fuzzers.cmake)
include(cmake/release.cmake)

find_library(CMOCKA_LIBRARY cmocka)
if(CMOCKA_LIBRARY)
  enable_testing()
  add_subdirectory(tests)
endif()
