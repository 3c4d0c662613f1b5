tickhall_test(hall
  SOURCES rooms_test.cpp strain_test.cpp tick_schedule_test.cpp trouble_test.cpp warm_room_test.cpp
  LINK tickhall_allocation_counter tickhall_connection tickhall_hall)

if(LINUX)
  # A program of its own, because it replaces the C library's clocks.
  tickhall_test(wall_clock SOURCES wall_clock_test.cpp LINK tickhall_connection tickhall_hall)
endif()
