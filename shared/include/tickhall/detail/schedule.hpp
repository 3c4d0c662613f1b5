// A world's systems, their order, and what each has yet to see.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <tickhall/detail/command_buffer.hpp>
#include <tickhall/detail/watch.hpp>
#include <tickhall/ecs/system.hpp>

namespace tickhall::detail {

/// A system's function with its parameters bound.
struct SystemBody {
  virtual ~SystemBody() = default;
  virtual void run() = 0;
};

struct SystemObserver {
  virtual ~SystemObserver() = default;
  virtual void system_starts(const SystemInfo& /*system*/) {}
  /// Called after each system, once its commands have been applied.
  virtual void system_ran(const SystemInfo& system) = 0;
};

struct System {
  ~System();

  struct Reader {
    EventQueue* queue;
    EventCursor cursor;  ///< Null while the system is paused.
  };

  SystemInfo info;
  SystemOptions options;
  SystemRun run;
  ChangeCursor seen;  ///< Null unless it is watching for changes.
  std::vector<std::unique_ptr<Watch>> watches;
  std::vector<Reader> readers;
  std::unique_ptr<SystemBody> body;

  /// Declares the type to the world, and notes the access.
  void declare(Storage& storage, const TypeInfo& type, bool writes);
};

/// The name of the system that this thread is running, or nothing. It is for reports of crashes.
std::string_view running_system();

class Schedule {
 public:
  explicit Schedule(Storage& storage) : storage_(storage), commands_(storage) {}

  CommandBuffer& commands() { return commands_; }

  /// A system with its name and options checked, for the caller to bind and then `add`.
  std::unique_ptr<System> make(Phase phase, std::string_view name, SystemOptions options) const;
  void add(std::unique_ptr<System> system);
  void remove(std::string_view name);
  void set_paused(std::string_view name, bool paused);

  /// Forgets what the system had yet to see, and lets it start afresh.
  void restart(System& system);

  /// Sets SystemRun::rebuild for each system's next run.
  void request_rebuild();

  /// In running order.
  std::span<System* const> ordered();

  void step(Tick tick);
  /// The system whose throw ended the last step, or nothing.
  std::string_view thrower() const { return thrower_; }
  /// Null for none.
  void observe(SystemObserver* observer) { observer_ = observer; }

 private:
  System& named(std::string_view name) const;
  void start(System& system);
  void stop(System& system);
  void run(System& system);
  void order_after_its_predecessors(System& system, std::vector<System*>& path);

  Storage& storage_;
  CommandBuffer commands_;
  std::vector<std::unique_ptr<System>> systems_;
  std::vector<System*> order_;
  SystemObserver* observer_ = nullptr;
  std::string thrower_;
};

}  // namespace tickhall::detail
