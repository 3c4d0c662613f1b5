tickhall_program(web SOURCES page_cache.cpp page_client.cpp page_link.cpp page_menus.cpp LINK tickhall_application)
set_target_properties(tickhall-web PROPERTIES OUTPUT_NAME engine SUFFIX .js)
target_link_options(tickhall-web PRIVATE
  -Os --no-entry -lembind -lidbfs.js -sENVIRONMENT=web -sMODULARIZE -sEXPORT_ES6 -sEXPORTED_RUNTIME_METHODS=FS
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
  # The page's Content-Security-Policy allows no eval.
  -sDYNAMIC_EXECUTION=0)

set(ported ${tickhall_ports_DIR}/../../../share/tickhall)
file(GLOB page_sources CONFIGURE_DEPENDS page/*)
add_custom_command(
  OUTPUT ${TICKHALL_PAGE}/index.html
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pack ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${ported}/fonts ${TICKHALL_PAGE}
          ${PROJECT_SOURCE_DIR}/LICENSE ${tickhall_enet_source}/LICENSE ${ported}/licences
          ${TICKHALL_EMSCRIPTEN}/licence
  DEPENDS tickhall-web pack ${page_sources}
  COMMENT "Packing the page"
  VERBATIM)
add_custom_target(page DEPENDS ${TICKHALL_PAGE}/index.html)
