# Everything but main(), so that tests can run commands in their own process.
willrun_module(cli "${CMAKE_CURRENT_SOURCE_DIR}" USES report github PRIVATE cli11_headers)
target_compile_definitions(willrun_cli PUBLIC WILLRUN_VERSION="${PROJECT_VERSION}" WILLRUN_HOME="${WILLRUN_HOME}")

add_executable(willrun main.cpp)
target_link_libraries(willrun PRIVATE willrun_cli willrun_warnings)
# Its `malloc` saves a few percent. It would hide the sanitizers', and on macOS a link alone does not put it in place.
find_library(MIMALLOC mimalloc)
if(MIMALLOC AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT APPLE AND NOT CMAKE_CROSSCOMPILING)
  target_link_libraries(willrun PRIVATE "${MIMALLOC}")
endif()
set_target_properties(willrun PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
