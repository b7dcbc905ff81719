find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB fuzz_targets CONFIGURE_DEPENDS ../fuzz/*.cpp)
list(FILTER fuzz_targets EXCLUDE REGEX "/main\\.cpp$")
get_property(modules GLOBAL PROPERTY WILLRUN_MODULES)

add_executable(willrun_tests ${test_sources} ${support_sources} ${fuzz_targets})
target_include_directories(willrun_tests PRIVATE . ..)
target_link_libraries(willrun_tests PRIVATE ${modules} Catch2::Catch2 json_headers willrun_warnings)
target_compile_definitions(willrun_tests PRIVATE WILLRUN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
list(JOIN modules " " module_order)
target_compile_definitions(willrun_tests PRIVATE WILLRUN_MODULES="${module_order}")
# A few tests need a real process.
add_dependencies(willrun_tests willrun)
target_compile_definitions(willrun_tests PRIVATE WILLRUN_BINARY="$<TARGET_FILE:willrun>")
# As one unit, they would keep a core busy long after the others have finished.
set_target_properties(willrun_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 36)
# Optimizing the tests themselves costs minutes of build time and saves none.
target_compile_options(willrun_tests PRIVATE -O0)
# It compiles Catch2's implementation, which must not share a unit with a plain include of the header.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT CMAKE_CROSSCOMPILING)
  catch_discover_tests(willrun_tests)
endif()

add_test(NAME conformance COMMAND willrun_tests "[.conformance]")
set_tests_properties(conformance PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")

add_test(NAME hook COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/hook/run" "$<TARGET_FILE:willrun>")

# For scripts/compare-shell-parser.
add_executable(shell_commands EXCLUDE_FROM_ALL tools/shell_commands.cpp)
target_link_libraries(shell_commands PRIVATE willrun_shell willrun_warnings)
