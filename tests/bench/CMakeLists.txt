# The programs that tests/bench/run drives. `--target bench` builds them all.
add_custom_target(bench DEPENDS difftest)
foreach(driver host hunt kernel speed)
  add_executable(bench_${driver} EXCLUDE_FROM_ALL drivers/${driver}.c)
  target_link_libraries(bench_${driver} PRIVATE difftest_layers)
  add_dependencies(bench bench_${driver})
endforeach()
target_link_libraries(bench_host PRIVATE test_host)
