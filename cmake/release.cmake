# What `cmake --install` and `cpack` put in place. The target `release` builds all of it.
include(CMakePackageConfigHelpers)

set(manual ${PROJECT_BINARY_DIR}/difftest.1)
set(completion ${PROJECT_BINARY_DIR}/difftest.bash)
foreach(part manual completion)
  set(script ${PROJECT_SOURCE_DIR}/packaging/write-${part})
  add_custom_command(OUTPUT ${${part}} COMMAND sh ${script} $<TARGET_FILE:difftest> > ${${part}}
                     DEPENDS difftest ${script})
endforeach()
add_custom_target(release ALL DEPENDS ${manual} ${completion})
add_dependencies(release difftest_library)

set(data_folder ${CMAKE_INSTALL_DATADIR}/difftest)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/difftest)
install(TARGETS difftest difftest_library EXPORT difftest-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/difftest.h TYPE INCLUDE)
install(DIRECTORY corpus examples DESTINATION ${data_folder} USE_SOURCE_PERMISSIONS
        PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME difftest)

write_basic_package_version_file(difftest-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT difftest-targets NAMESPACE difftest:: DESTINATION ${package_folder})
install(FILES cmake/difftest-config.cmake ${PROJECT_BINARY_DIR}/difftest-config-version.cmake
        DESTINATION ${package_folder})

if(TARGET fuzzers AND NOT DIFFTEST_SANITIZE)
  add_dependencies(release fuzzers)
  list(TRANSFORM DIFFTEST_FAMILIES PREPEND ${PROJECT_BINARY_DIR}/difftest-fuzz- OUTPUT_VARIABLE fuzz_targets)
  install(PROGRAMS ${fuzz_targets} TYPE BIN)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "the difftest authors")
set(CPACK_PACKAGE_DESCRIPTION "It generates cases, runs what a compiler makes of them on a model of the hardware,
and holds the result against a scalar reference. Each distinct divergence is shrunk and stored.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "mlir-22-tools, llvm-22, python3-venv, clang, libclang-rt-dev, cmake, libjansson-dev, libsqlite3-dev")
set(CPACK_DEBIAN_COMPRESSION_TYPE gzip)
include(CPack)
