# tickhall_player_folder(NAME [SERVER address] [ROOM room] [SERVER_KEY hex] [FLAGS flag...]) adds the target NAME-folder,
# which makes a folder to hand to players: the stock client under the game's name, and a launch.json. With SERVER the
# client opens on that server. Without, the folder also has NAME-server, which the client starts with FLAGS.
# This file is installed with the package.

function(_tickhall_json_text out text)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  set(${out} "\"${text}\"" PARENT_SCOPE)
endfunction()

function(tickhall_player_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SERVER;ROOM;SERVER_KEY" "FLAGS")
  if(arg_UNPARSED_ARGUMENTS OR (arg_SERVER AND arg_FLAGS) OR (NOT arg_SERVER AND arg_SERVER_KEY))
    message(FATAL_ERROR "tickhall_player_folder takes SERVER with SERVER_KEY, or FLAGS for a server in the folder; and ROOM")
  endif()
  if(NOT arg_SERVER AND NOT TARGET ${name}-server)
    message(FATAL_ERROR "tickhall_player_folder(${name}) needs SERVER, or tickhall_game(${name} ...) before it")
  endif()
  set(client tickhall::detail_stock_client)
  if(NOT TARGET ${client})
    add_custom_target(${name}-folder
      COMMAND ${CMAKE_COMMAND} -E echo "${name}-folder needs the client: build Tickhall with -DTICKHALL_BUILD_CLIENT=ON"
      COMMAND ${CMAKE_COMMAND} -E false
      VERBATIM)
    return()
  endif()

  set(launch [[{"version": 1}]])
  foreach(key SERVER ROOM SERVER_KEY)
    if(DEFINED arg_${key})
      _tickhall_json_text(text "${arg_${key}}")
      string(TOLOWER ${key} lower)
      string(JSON launch SET "${launch}" ${lower} "${text}")
    endif()
  endforeach()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/players/${name})
  set(more)
  if(NOT arg_SERVER)
    string(JSON launch SET "${launch}" start "[\"server/${name}-server\"]")
    if(arg_ROOM)
      list(PREPEND arg_FLAGS --on-demand)
    endif()
    foreach(flag IN LISTS arg_FLAGS)
      _tickhall_json_text(text "${flag}")
      string(JSON count LENGTH "${launch}" start)
      string(JSON launch SET "${launch}" start ${count} "${text}")
    endforeach()
    # In a folder of its own, so that players see one program to start.
    list(APPEND more COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/server
                     COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${name}-server> ${folder}/server)
    _tickhall_page_commands(copy_page ${folder}/server)
    list(APPEND more ${copy_page})
    get_property(assets TARGET ${name}-server PROPERTY TICKHALL_ASSETS)
    foreach(part IN LISTS assets)
      list(APPEND more COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/${part} ${folder}/server/${part})
    endforeach()
  endif()
  if(tickhall_uses_ports)
    foreach(part fonts licences)
      list(APPEND more COMMAND ${CMAKE_COMMAND} -E copy_directory $<TARGET_FILE_DIR:${client}>/${part} ${folder}/${part})
    endforeach()
  endif()

  set(launch_file ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}-folder/launch.json)
  file(WRITE ${launch_file} "${launch}\n")
  add_custom_target(${name}-folder
    # A trial run leaves saves and an identity key there, which must not reach players.
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${client}> ${folder}/${name}${CMAKE_EXECUTABLE_SUFFIX}
    COMMAND ${CMAKE_COMMAND} -E copy ${launch_file} ${folder}
    ${more}
    COMMENT "Making ${folder}"
    VERBATIM)
endfunction()
