tickhall_library(log SOURCES log.cpp PUBLIC tickhall_base PRIVATE fmt::fmt spdlog::spdlog)
tickhall_outside_tick(tickhall_log)
