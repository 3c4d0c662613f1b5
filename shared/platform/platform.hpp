// All that Tickhall asks of an operating system beyond standard C++. Each folder beside this header provides it for one
// kind of system, and no other code makes a system call. Text is UTF-8 on every system.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

#include "base/address.hpp"
#include "base/clock.hpp"

namespace tickhall::detail {

/// A file descriptor, or a HANDLE or SOCKET of Windows.
enum class SystemHandle : std::intptr_t { none = -1 };

// This process.

using Environment = std::map<std::string, std::string, std::less<>>;

/// Each program calls it first. Afterwards output is UTF-8 with plain line feeds, and waits end within a millisecond.
void prepare_program();
/// Makes writing to a closed pipe, or past a limit on file size, an error rather than the end of the process.
void survive_failed_writes();
/// Closes a console that was opened only for this program, as after a double click. Returns whether there was one.
bool close_own_console();

Environment process_environment();
/// The running program, or an empty path if the system does not say.
std::filesystem::path program_path();
/// What ends the file name of a program.
std::string_view program_suffix();
/// Where this user's programs keep their settings; empty if there is no such place.
std::filesystem::path user_settings_folder();
/// The same for what they can fetch again.
std::filesystem::path user_cache_folder();
/// Whose rights this process has, for messages: such as "user id 1000".
std::string describe_user();

Duration thread_cpu_time();
Duration process_cpu_time();
std::size_t resident_bytes();
std::size_t peak_resident_bytes();
/// For debuggers and profilers. At most 15 bytes.
void name_this_thread(const char* name);
/// A hint, for whole pages that have not been touched yet.
void prefer_huge_pages(std::span<std::byte> memory);

/// While it lives, being asked to stop calls `action`, on another thread, and does not end the process. That is
/// SIGTERM, Ctrl+C, SIGHUP unless that was ignored as by nohup, ChildProcess::ask_to_stop, and on Windows closing the
/// console, which leaves about 5 s. One may exist at a time.
class StopRequests {
 public:
  explicit StopRequests(std::function<void()> action);
  ~StopRequests();
  StopRequests(const StopRequests&) = delete;
  StopRequests& operator=(const StopRequests&) = delete;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

// Crashes.

/// Called on the thread that crashed, with a word such as "SIGSEGV". It may neither allocate nor take a lock. The
/// process ends when it returns, as it would have, or after two seconds.
using CrashReporter = void (*)(std::string_view cause);
void report_crashes(CrashReporter reporter);
/// Lets the reporter run on this thread even when its stack has overflowed. Calls after the first cost nothing.
void reserve_stack_for_crashes();
/// For the reporter.
void append_while_crashing(const std::filesystem::path& file, std::string_view text);
void print_while_crashing(std::string_view text);

// Other processes.

struct ChildOptions {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  Environment environment = process_environment();
  /// Its working folder; if empty, ours.
  std::filesystem::path folder;
  /// Two files for stdout and stderr. Unlike a pipe, a file never makes the program wait for its reader.
  std::filesystem::path output;
  std::filesystem::path errors;
};

/// It is killed when this is destroyed. On Linux and Windows it also ends if this process dies.
class ChildProcess {
 public:
  /// The error is the cause alone.
  static Result<std::unique_ptr<ChildProcess>> start(const ChildOptions& options);
  virtual ~ChildProcess() = default;

  /// Nothing while it runs. An end by a signal gives 128 plus its number; so do the next two on any system.
  virtual std::optional<int> exit_status() = 0;
  /// As SIGTERM: a program without StopRequests ends at once.
  virtual void ask_to_stop() = 0;
  /// As SIGKILL.
  virtual void kill() = 0;
  virtual std::uint32_t id() const = 0;
};

// Files.

/// Waits until what was flushed to `file` is on the disk. Sets errno on failure.
bool sync_to_disk(std::FILE* file);
/// Makes a rename in `folder` last, where the file system can.
void sync_folder(const std::filesystem::path& folder);
/// Whether this process may write to a file or in a folder. Sets errno if not.
bool may_write(const std::filesystem::path& path);
/// Gives `path` the owner of `model`, if this process may and a new file would not inherit its access anyway.
void copy_owner(const std::filesystem::path& model, const std::filesystem::path& path);
/// Whether a file of this lower-case name would be a device whatever its extension, as "con" is on Windows.
bool is_device_name(std::string_view stem);

/// Keeps other processes that ask from a folder, for as long as it lives.
class FolderLock {
 public:
  FolderLock() = default;
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  /// False if another has it. A file system without locks goes unguarded, rather than unused.
  bool acquire(const std::filesystem::path& folder);

 private:
  SystemHandle handle_ = SystemHandle::none;
};

// The network.

std::optional<IpAddress> ip_from_text(const std::string& text);
std::string ip_to_text(const IpAddress& address);

/// Blocks. IPv4 addresses come first.
Result<std::vector<IpAddress>> look_up_host(const std::string& name);

/// Lets this process open as many sockets as the system allows it.
void raise_socket_limit();

/// A connected TCP socket, on its way from one event loop to another.
struct TcpHandle {
  SystemHandle handle = SystemHandle::none;
  bool v4 = true;
};

/// Lets a socket that is about to listen take a port whose last connections are still winding down.
void allow_quick_relisten(const TcpHandle& socket);
/// Has the socket take no more while this much waits to be sent, where the system can.
void limit_unsent_bytes(const TcpHandle& socket, int bytes);

struct ReceivedDatagram {
  Route route;
  ByteView bytes;
};

/// A socket that never blocks, and moves many datagrams with each system call.
class UdpSocket {
 public:
  static constexpr std::size_t longest_datagram = 1400;
  /// The most datagrams that one call moves.
  static constexpr std::size_t batch_size = 64;

  /// A socket that hears from anyone. The error is the cause alone.
  static Result<UdpSocket> bind(const Address& local);
  /// A socket on a free port that hears only from `remote`.
  static Result<UdpSocket> connect(const Address& remote);

  UdpSocket(UdpSocket&& other) noexcept;
  UdpSocket& operator=(UdpSocket&& other) noexcept;
  ~UdpSocket();

  /// For an event loop to wait on.
  SystemHandle handle() const;
  Address local_address() const;
  void allow_broadcast();

  /// What has arrived, valid until this thread's next receive() on any socket. A datagram that is too long is
  /// cut, but stays too long.
  std::span<const ReceivedDatagram> receive();
  /// Copies a datagram of at most longest_datagram bytes. It leaves when the batch is full, or at flush().
  void send(const Route& route, ByteView datagram);
  void flush();
  /// How many datagrams the system would not take.
  std::uint64_t unsent() const;

 private:
  struct State;

  explicit UdpSocket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
