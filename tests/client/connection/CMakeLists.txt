tickhall_test(connection ONE_THREAD
  SOURCES feel_test.cpp pad_log_test.cpp reconnect_test.cpp soak_test.cpp
  LINK tickhall_probe_game tickhall_balls tickhall_runway tickhall_waves)
