tickhall_test(hall SOURCES rooms_test.cpp tick_schedule_test.cpp LINK tickhall_connection tickhall_hall)
# Apart from hall_test, because ThreadSanitizer's operator new cannot be replaced.
tickhall_test(warm_room SOURCES warm_room_test.cpp LINK tickhall_allocation_counter tickhall_connection tickhall_hall)
# A program of its own, because it replaces the C library's clocks.
tickhall_test(wall_clock SOURCES wall_clock_test.cpp LINK tickhall_connection tickhall_hall)
