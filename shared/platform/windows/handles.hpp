// What the files of this folder share.
#pragma once

#include <memory>
#include <string>
#include <system_error>

#include <windows.h>

namespace tickhall::detail {

struct HandleCloser {
  void operator()(HANDLE handle) const {
    if (handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
  }
};

using OwnedHandle = std::unique_ptr<std::remove_pointer_t<HANDLE>, HandleCloser>;

/// Windows has no SIGTERM, so a process that takes stop requests waits for an event of this name.
inline std::string stop_event_name(DWORD process) { return "Local\\tickhall-stop-" + std::to_string(process); }

}  // namespace tickhall::detail
