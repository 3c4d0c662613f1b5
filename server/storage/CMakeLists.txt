tickhall_library(storage
  SOURCES disk_worker.cpp match_files.cpp recorder.cpp recording_folder.cpp saver.cpp
  PUBLIC tickhall_recording tickhall_room Threads::Threads
  PRIVATE fmt::fmt PkgConfig::xxhash)
