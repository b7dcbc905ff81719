cmake_minimum_required(VERSION 3.22)
project(willrun VERSION 0.1.0 DESCRIPTION "Linter and trigger analyzer for GitHub Actions" LANGUAGES CXX)

option(WILLRUN_TESTS "Build the tests" OFF)
option(WILLRUN_FUZZ "Build the libFuzzer programs; the preset `fuzz` has the flags they need" OFF)
option(WILLRUN_WERROR "Treat compiler warnings as errors" OFF)
set(WILLRUN_HOME "" CACHE STRING "OWNER/NAME of the repository whose action `willrun init` puts in a workflow")
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile several source files as one")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 40 CACHE STRING "How many; 0 for a whole module")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# CMake's -O3 takes a third longer to compile, for a program that is hardly faster.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(cmake/Dependencies.cmake)
include(cmake/Module.cmake)
include(cmake/Page.cmake)

add_subdirectory(lib)
add_subdirectory(cli)
add_subdirectory(packaging)

if(WILLRUN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(WILLRUN_FUZZ)
  add_subdirectory(fuzz)
endif()
