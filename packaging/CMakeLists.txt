include(GNUInstallDirs)

install(TARGETS willrun COMPONENT program)

# willrun_install_manuals(PREFIX COMPONENT [EXCLUDE_FROM_ALL])
function(willrun_install_manuals prefix component)
  set(share "${prefix}${CMAKE_INSTALL_DATADIR}")
  set(rule COMPONENT ${component} ${ARGN})
  install(FILES ../LICENSE DESTINATION "${prefix}${CMAKE_INSTALL_DOCDIR}" RENAME copyright ${rule})
  install(DIRECTORY ../docs DESTINATION "${prefix}${CMAKE_INSTALL_DOCDIR}" ${rule})
  install(FILES generated/willrun.1 DESTINATION "${prefix}${CMAKE_INSTALL_MANDIR}/man1" ${rule})
  install(FILES generated/willrun.bash DESTINATION "${share}/bash-completion/completions" RENAME willrun ${rule})
  install(FILES generated/willrun.zsh DESTINATION "${share}/zsh/site-functions" RENAME _willrun ${rule})
  install(FILES generated/willrun.fish DESTINATION "${share}/fish/vendor_completions.d" ${rule})
endfunction()

willrun_install_manuals("" manuals)
# Debian's zsh looks for a package's completions elsewhere.
install(FILES generated/willrun.zsh DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions"
        COMPONENT debian EXCLUDE_FROM_ALL RENAME _willrun)

# The modules are named as files, since their targets would bring the shared libraries.
add_executable(willrun_static EXCLUDE_FROM_ALL ../cli/main.cpp)
target_include_directories(willrun_static PRIVATE "$<TARGET_PROPERTY:willrun_cli,INCLUDE_DIRECTORIES>")
get_property(modules GLOBAL PROPERTY WILLRUN_MODULES)
add_dependencies(willrun_static ${modules})
list(REVERSE modules)
list(TRANSFORM modules REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_libraries(willrun_static PRIVATE ${modules} ${yaml-cpp_STATIC_LDFLAGS} ${pugixml_STATIC_LDFLAGS}
                                             ${re2_STATIC_LDFLAGS} fmt_headers Threads::Threads)
# On macOS the system's own libraries are always shared.
target_link_options(willrun_static PRIVATE -s "$<$<NOT:$<PLATFORM_ID:Darwin>>:-static>")
set_target_properties(willrun_static PROPERTIES EXPORT_COMPILE_COMMANDS OFF OUTPUT_NAME willrun
                                                RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/static")

# willrun_install_static(PREFIX PROGRAM_FOLDER COMPONENT): with the licences of the libraries in it, as Debian has them.
function(willrun_install_static prefix folder component)
  install(PROGRAMS "$<TARGET_FILE:willrun_static>" DESTINATION "${folder}" COMPONENT ${component} EXCLUDE_FROM_ALL)
  foreach(package libboost-graph-dev libc6-dev libcli11-dev libfmt-dev libpugixml-dev libre2-dev libtomlplusplus-dev
                  libyaml-cpp-dev nlohmann-json3-dev)
    if(EXISTS /usr/share/doc/${package}/copyright)
      install(FILES /usr/share/doc/${package}/copyright DESTINATION "${prefix}${CMAKE_INSTALL_DOCDIR}/licences"
              RENAME ${package} COMPONENT ${component} EXCLUDE_FROM_ALL)
    endif()
  endforeach()
endfunction()

willrun_install_static("" "${CMAKE_INSTALL_BINDIR}" static_program)
if(SKBUILD)
  willrun_install_static("${SKBUILD_DATA_DIR}/" "${SKBUILD_SCRIPTS_DIR}" wheel)
  willrun_install_manuals("${SKBUILD_DATA_DIR}/" wheel EXCLUDE_FROM_ALL)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/Generators.cmake")
set(CPACK_WILLRUN_BUILD "${PROJECT_BINARY_DIR}")
set(CPACK_WILLRUN_CMAKE "${CMAKE_COMMAND}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
string(TOLOWER "willrun-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The willrun authors")
set(CPACK_PACKAGE_DESCRIPTION "Tells which jobs a change starts, and finds filters that miss the files their jobs use.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gh)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
