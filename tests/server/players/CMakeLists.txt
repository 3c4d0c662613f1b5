tickhall_test(players
  SOURCES aim_test.cpp chat_test.cpp commands_test.cpp database_test.cpp identity_test.cpp widgets_test.cpp
  LINK tickhall_hall tickhall_party_game tickhall_replay tickhall_testkit)
