# What lies beside the programs on Windows, and the zip of them that the target `zip` makes.
install(FILES shared/platform/windows/program.manifest shared/platform/windows/program.rc DESTINATION share/tickhall)

set(beside ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
configure_file(LICENSE ${beside}/licences/Tickhall.txt COPYONLY)
configure_file(${tickhall_enet_source}/LICENSE ${beside}/licences/enet.txt COPYONLY)
configure_file(deploy/windows/README.txt ${beside}/README.txt @ONLY NEWLINE_STYLE CRLF)
if(tickhall_uses_ports)
  set(ported ${tickhall_ports_DIR}/../../../share/tickhall)
  file(COPY ${ported}/fonts ${ported}/licences DESTINATION ${beside})
  install(DIRECTORY ${beside}/fonts TYPE BIN COMPONENT programs)
endif()
install(DIRECTORY ${beside}/licences TYPE BIN COMPONENT programs)
install(FILES ${beside}/README.txt TYPE BIN COMPONENT programs)

set(zip_name tickhall-${PROJECT_VERSION}-windows)
set(staged ${PROJECT_BINARY_DIR}/zip)
add_custom_target(zip
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${staged}
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component programs --strip --prefix ${staged}
  COMMAND ${CMAKE_COMMAND} -E rename ${staged}/bin ${staged}/${zip_name}
  COMMAND ${CMAKE_COMMAND} -E chdir ${staged} ${CMAKE_COMMAND} -E tar cf ../${zip_name}.zip --format=zip ${zip_name}
  VERBATIM)
add_dependencies(zip ${playing_programs})
