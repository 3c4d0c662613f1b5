tickhall_library(hunt
  SOURCES play/hunters.cpp play/inventor.cpp play/novelty.cpp play/targets.cpp report.cpp search.cpp shrink.cpp
          work/blame.cpp work/job.cpp work/vigil.cpp work/worker.cpp work/workshop.cpp
  PUBLIC tickhall_faults tickhall_storage
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
tickhall_outside_tick(tickhall_hunt)
