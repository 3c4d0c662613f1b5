# What `cmake --install` and the Debian package hold. The target tickhall_installed builds all of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tickhall)
set(schema_folder ${CMAKE_INSTALL_DATADIR}/tickhall/schemas)
# A server looks for the browser client in both of these places.
set(page_folder share/tickhall/web)
if(WIN32)
  set(page_folder ${CMAKE_INSTALL_BINDIR}/tickhall-web)
endif()
set(playing_programs tickhall-server tickhall-bots)
if(TICKHALL_BUILD_CLIENT)
  list(APPEND playing_programs tickhall-client)
endif()

# The public targets, and every library of ours that they reach. Those are exported as tickhall::detail_NAME.
get_property(pending GLOBAL PROPERTY TICKHALL_PUBLIC_TARGETS)
set(libraries ${pending})
while(pending)
  list(POP_FRONT pending library)
  get_target_property(links ${library} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "tickhall_[a-z_]+" links "${links}")
  foreach(link IN LISTS links)
    if(NOT link IN_LIST libraries)
      string(REPLACE tickhall_ detail_ export_name ${link})
      set_target_properties(${link} PROPERTIES EXPORT_NAME ${export_name})
      list(APPEND libraries ${link})
      list(APPEND pending ${link})
    endif()
  endforeach()
endwhile()

install(TARGETS tickhall-server tickhall-bots COMPONENT programs)
if(TICKHALL_BUILD_CLIENT)
  set_target_properties(tickhall-client PROPERTIES EXPORT_NAME detail_stock_client)
  install(TARGETS tickhall-client EXPORT tickhall-targets COMPONENT programs)
endif()
if(tickhall_uses_ports)
  install(PROGRAMS ${TICKHALL_NATIVE_GENERATOR} DESTINATION libexec)
else()
  set_target_properties(tickhall-generate PROPERTIES EXPORT_NAME generate)
  install(TARGETS tickhall-generate EXPORT tickhall-targets)
endif()
install(TARGETS ${libraries} EXPORT tickhall-targets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/tickhall
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY shared/include/ server/include/ client/include/ testkit/include/
                  ${PROJECT_BINARY_DIR}/generated/include/
        TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY schemas/ DESTINATION ${schema_folder})
install(DIRECTORY ${TICKHALL_PAGE}/ DESTINATION ${page_folder} OPTIONAL COMPONENT programs)

set(staged ${PROJECT_BINARY_DIR}/package)
configure_package_config_file(cmake/tickhall-config.cmake.in ${staged}/tickhall-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS page_folder schema_folder
                              NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${staged}/tickhall-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT tickhall-targets NAMESPACE tickhall:: DESTINATION ${package_folder})
install(FILES ${staged}/tickhall-config.cmake ${staged}/tickhall-config-version.cmake cmake/components.cmake
              cmake/dependencies.cmake cmake/game.cmake cmake/player_folder.cmake
        DESTINATION ${package_folder})

# The manual links to the schemas for the fields of each component.
install(DIRECTORY docs examples schemas TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES deploy/server.toml deploy/tickhall.service DESTINATION ${CMAKE_INSTALL_DOCDIR}/deploy)

if(NOT tickhall_uses_system_enet)
  install(FILES ${tickhall_enet_source}/LICENSE TYPE DOC RENAME copyright-enet)
endif()

add_custom_target(tickhall_installed ALL)
add_dependencies(tickhall_installed ${libraries} ${playing_programs})

if(WIN32)
  include(cmake/windows.cmake)
  return()
endif()

install(FILES deploy/completions/tickhall.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions
        RENAME _tickhall)
foreach(program IN LISTS playing_programs)
  install(FILES deploy/completions/tickhall.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME ${program})
endforeach()

set(man_pages)
foreach(program IN LISTS playing_programs ITEMS tickhall-generate)
  add_custom_command(
    OUTPUT ${staged}/${program}.1.gz
    COMMAND ${PROJECT_SOURCE_DIR}/cmake/man_page $<TARGET_FILE:${program}> ${staged}/${program}.1.gz
    DEPENDS ${program} ${PROJECT_SOURCE_DIR}/cmake/man_page ${PROJECT_SOURCE_DIR}/cmake/man_page.awk
    VERBATIM)
  list(APPEND man_pages ${staged}/${program}.1.gz)
endforeach()
install(FILES ${man_pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

add_custom_target(tickhall_man_pages DEPENDS ${man_pages})
add_dependencies(tickhall_installed tickhall_man_pages)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/debian.cmake)
endif()
