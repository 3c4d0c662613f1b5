tickhall_library(storage
  SOURCES backup.cpp crashes.cpp disk.cpp disk_worker.cpp match_files.cpp recorder.cpp recordings.cpp resume.cpp saver.cpp
          saves.cpp set_up/edits.cpp set_up/stock.cpp state_folder.cpp tape.cpp
  PUBLIC tickhall_recording tickhall_room Threads::Threads
  PRIVATE fmt::fmt PkgConfig::xxhash)
tickhall_plain_when_sanitized(tickhall_storage)
