# Builds a file into the program as a string, so that no install can lose it.
function(embed layer name path)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes ${bytes})
  file(CONFIGURE OUTPUT ${name}.c CONTENT "const char ${name}[] = {${bytes}0};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  target_sources(difftest_${layer} PRIVATE ${PROJECT_BINARY_DIR}/${name}.c)
endfunction()

# Each lowering/NAME/driver.py is dt_NAME_driver.
file(GLOB drivers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lowering/*/driver.py)
foreach(driver ${drivers})
  string(REGEX REPLACE ".*/(.*)/driver.py" "dt_\\1_driver" name ${driver})
  embed(lowering ${name} ${driver})
endforeach()

embed(reports dt_html_style ${PROJECT_SOURCE_DIR}/reports/formats/html/page.css)
embed(reports dt_html_script ${PROJECT_SOURCE_DIR}/reports/formats/html/page.js)
