find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# willrun_headers(NAME HEADER): the target NAME_headers, for a library that is used through its headers alone.
# Such a library serves a static program and another platform's compiler as it is.
function(willrun_headers name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(${name}_headers INTERFACE)
  target_include_directories(${name}_headers SYSTEM INTERFACE "${${name}_INCLUDE_DIR}")
endfunction()

willrun_headers(boost boost/graph/adjacency_list.hpp)
willrun_headers(cli11 CLI/CLI.hpp)
willrun_headers(fmt fmt/format.h)
willrun_headers(json nlohmann/json.hpp)
willrun_headers(tomlplusplus toml++/toml.h)
# Debian ships fmt only as a shared library.
target_compile_definitions(fmt_headers INTERFACE FMT_HEADER_ONLY)

# pkg-config also knows what a static link needs, such as the Abseil of a recent re2.
foreach(library pugixml re2 yaml-cpp)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
  # re2 names an older language standard, which would override ours.
  set_property(TARGET PkgConfig::${library} PROPERTY INTERFACE_COMPILE_OPTIONS "")
endforeach()

find_program(ESBUILD esbuild REQUIRED)
