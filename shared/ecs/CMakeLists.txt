tickhall_library(ecs
  SOURCES column.cpp command_buffer.cpp event_queue.cpp large_memory.cpp parameters.cpp schedule.cpp spread.cpp stamps.cpp
          storage.cpp storage_rows.cpp type_info.cpp values.cpp watch.cpp world.cpp
  PUBLIC tickhall_base)
