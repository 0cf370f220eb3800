cmake_minimum_required(VERSION 3.18)
project(tile_loads C)

find_package(difftest REQUIRED)
difftest_add_fuzzer(tile_loads_fuzzer FAMILY block SOURCES lowering.c)
