# Builds each lowering/NAME/driver.py into the program as the string dt_NAME_driver, so that no
# install can lose it.
file(GLOB drivers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lowering/*/driver.py)
foreach(driver ${drivers})
  string(REGEX REPLACE ".*/(.*)/driver.py" "dt_\\1_driver" name ${driver})
  file(READ ${driver} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${bytes})
  file(CONFIGURE OUTPUT ${name}.c CONTENT "const char ${name}[] = {${bytes}0};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${driver})
  target_sources(difftest_lowering PRIVATE ${PROJECT_BINARY_DIR}/${name}.c)
endforeach()
