#include "storage/crashes.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include <tickhall/detail/schedule.hpp>

#include "base/calendar.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "platform/platform.hpp"
#include "storage/resume.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_notes_bytes = std::size_t{16} << 20;

thread_local const CrashScene* entered_scene = nullptr;
LogFormat crash_log_format = LogFormat::text;

/// Text on the stack, since the heap may be what is broken. What does not fit is cut.
template <std::size_t capacity>
class StackText {
 public:
  template <class... Values>
  explicit StackText(fmt::format_string<const Values&...> format, const Values&... values)
      : size_(std::min(fmt::format_to_n(letters_.data(), capacity, format, values...).size, capacity)) {}

  /// Afterwards it can stand between quotes in either format of the log.
  void drop_quotes() {
    std::ranges::replace_if(letters_, [](char letter) { return letter == '"' || letter == '\\'; }, '\'');
  }
  std::string_view view() const { return {letters_.data(), size_}; }

 private:
  std::array<char, capacity> letters_{};
  std::size_t size_;
};

void report_crash(std::string_view cause) {
  using Line = StackText<1024>;
  const std::int64_t now = seconds_since_1970();
  const CrashScene* scene = entered_scene;
  StackText<200> system("{}", utf8_prefix(running_system(), 200));
  if (scene != nullptr && !scene->notes.empty()) {
    const Line note("time={} build={} tick={} seed={} cause={} system={}\n", now, scene->build, scene->tick.value,
                    scene->seed, cause, system.view());
    append_while_crashing(scene->notes, note.view());
  }

  system.drop_quotes();
  const CalendarTime at = calendar_time(std::chrono::sys_seconds(std::chrono::seconds(now)));
  const StackText<32> time("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.000Z", at.year, at.month, at.day, at.hour, at.minute,
                           at.second);
  const bool json = crash_log_format == LogFormat::json;
  const Line place =
      scene == nullptr ? Line("")
      : json           ? Line(R"(,"room":"{}","tick":{},"system":"{}")", scene->room, scene->tick.value, system.view())
                       : Line(R"( room={} tick={} system="{}")", scene->room, scene->tick.value, system.view());
  const Line line = json ? Line(R"({{"time":"{}","level":"error","message":"the server crashed","cause":"{}"{}}}{})",
                                time.view(), cause, place.view(), '\n')
                         : Line("{} error   the server crashed cause={}{}\n", time.view(), cause, place.view());
  print_while_crashing(line.view());
}

std::optional<CrashNote> parse_crash_note(std::string_view line) {
  constexpr std::string_view last_key = " system=";
  const std::size_t system = line.find(last_key);
  if (system == std::string_view::npos) return std::nullopt;
  std::map<std::string_view, std::string_view> fields;
  for (const std::string_view field : split(line.substr(0, system), ' ')) {
    if (const auto pair = split(field, '='); pair.size() == 2) fields[pair[0]] = pair[1];
  }
  const Result<std::int64_t> time = parse_number<std::int64_t>(fields["time"], 0, std::int64_t{1} << 36);
  const Result<std::uint64_t> tick = parse_number<std::uint64_t>(fields["tick"], 0, 0xFFFF'FFFF);
  const Result<std::uint64_t> seed =
      parse_number<std::uint64_t>(fields["seed"], 0, std::numeric_limits<std::uint64_t>::max());
  if (!time || !tick || !seed) return std::nullopt;
  return CrashNote{*time, std::string(fields["build"]), {static_cast<std::uint32_t>(*tick)},
                   *seed, std::string(fields["cause"]), std::string(line.substr(system + last_key.size()))};
}

}  // namespace

void report_room_crashes(LogFormat format) {
  crash_log_format = format;
  report_crashes(report_crash);
}

CrashScene::Entered::Entered(const CrashScene& scene) {
  reserve_stack_for_crashes();
  entered_scene = &scene;
}

CrashScene::Entered::~Entered() { entered_scene = nullptr; }

std::vector<CrashNote> parse_crash_notes(std::string_view text) {
  std::vector<CrashNote> notes;
  const std::string clean = normalise_text(text);
  for (const std::string_view line : split(clean, '\n')) {
    if (std::optional<CrashNote> note = parse_crash_note(line)) notes.push_back(*std::move(note));
  }
  return notes;
}

std::optional<Error> CrashRecord::review(const Log& log) const {
  // Trouble with the disk is for the save to report.
  if (const Result<bool> found = disk_.exists(notes()); !found || !*found) return std::nullopt;
  const Result<Bytes> text = disk_.read(notes(), max_notes_bytes);
  if (!text) log.warning("cannot read a room's crashes", {{"cause", text.error().message}});
  const std::vector<CrashNote> crashes = text ? parse_crash_notes(text_of(*text)) : std::vector<CrashNote>();
  if (crashes.empty()) return std::nullopt;

  const CrashNote& last = crashes.back();
  keep_save(last, log);
  if (crashes.size() == 1) return std::nullopt;
  const CrashNote& before = crashes[crashes.size() - 2];
  if (last.build != this_build() || before.build != last.build || last.time - before.time > crash_loop_span.count()) {
    return std::nullopt;
  }
  return Error{fmt::format(
      "room {0} is set aside, because it has crashed the server twice ({1} at tick {2}{3}); run a fixed build, start a "
      "new match with `admin reset {0}`, or remove {4} to try again",
      place_.room, one_line(last.cause), last.tick.value, last.system.empty() ? "" : " in system " + quote(last.system),
      quote(notes().generic_string()))};
}

void CrashRecord::keep_save(const CrashNote& crash, const Log& log) const {
  const std::filesystem::path copy =
      folder_ / fmt::format("{}-{}.save", file_name_part(place_.room), time_for_file_name(crash.time));
  if (const Result<bool> kept = disk_.exists(copy); !kept || *kept) return;
  for (const std::filesystem::path& save : place_.both()) {
    const Result<Bytes> bytes = disk_.read(save, 2 * max_chunk_bytes);
    Result<ChunkFile> file = bytes ? disk_.open(save) : bytes.error();
    // A later one is of play that went well.
    if (!file || file->at(0).value_or(Chunk{}).first > crash.tick) continue;
    const Status written = disk_.write(copy, *bytes, Readers::owner_only);
    if (!written) return log.warning("cannot keep the save that led to a crash", {{"cause", written.error().message}});
    return log.warning(
        "a room has crashed the server; the save that led there is kept",
        {{"room", place_.room}, {"tick", crash.tick.value}, {"system", crash.system}, {"file", copy.generic_string()}});
  }
}

Status CrashRecord::forgive() const {
  const Result<std::filesystem::path> kept = set_aside(disk_, notes(), "reset");
  return kept ? Status() : kept.error();
}

}  // namespace tickhall::detail
