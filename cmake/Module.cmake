add_library(willrun_warnings INTERFACE)
# Designated initializers leave members at their defaults on purpose.
target_compile_options(willrun_warnings INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlaps inside std::string's own operators (GCC bug 105329).
  target_compile_options(willrun_warnings INTERFACE -Wno-restrict)
endif()
if(WILLRUN_WERROR)
  target_compile_options(willrun_warnings INTERFACE -Werror)
endif()

# willrun_module(NAME FOLDER [USES module...] [PRIVATE library...])
# Makes the static library willrun_NAME from every source file under FOLDER but main.cpp.
function(willrun_module name folder)
  cmake_parse_arguments(PARSE_ARGV 2 module "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM module_USES PREPEND willrun_)
  add_library(willrun_${name} STATIC ${sources})
  get_filename_component(include_root "${folder}/.." ABSOLUTE)
  target_include_directories(willrun_${name} PUBLIC "${include_root}")
  target_link_libraries(willrun_${name} PUBLIC ${module_USES} fmt_headers PRIVATE willrun_warnings ${module_PRIVATE})
  set_property(GLOBAL APPEND PROPERTY WILLRUN_MODULES willrun_${name})
endfunction()
