# CPack reads this once for each kind of package. The .deb uses the system's libraries, and the tarball needs none.
if(CPACK_GENERATOR STREQUAL "TGZ")
  execute_process(COMMAND "${CPACK_WILLRUN_CMAKE}" --build "${CPACK_WILLRUN_BUILD}" --target willrun_static
                  COMMAND_ERROR_IS_FATAL ANY)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_WILLRUN_BUILD};willrun;static_program;/"
                                   "${CPACK_WILLRUN_BUILD};willrun;manuals;/")
elseif(CPACK_GENERATOR STREQUAL "DEB")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_WILLRUN_BUILD};willrun;debian;/")
endif()
