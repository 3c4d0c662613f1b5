// The TOML config and the admin API's bodies. The first byte picks a key, so that values are reached at once.
#include "base/text.hpp"
#include "config/config.hpp"
#include "http/admin_request.hpp"

using namespace tickhall;
using namespace tickhall::detail;

namespace {

void try_config(const Settings& defaults, const std::string& text) {
  Result<ConfigFile> file = parse_config(normalise_text(text), "server.toml");
  if (!file) return;
  // That setting would open whatever file the input names.
  std::erase_if(file->assignments, [](const Assignment& one) { return one.setting->name == "admin-token-file"; });
  Settings settings = defaults;
  if (!apply_assignments(settings, file->assignments)) return;
  for (const ConfigFile::RoomTable& table : file->rooms) {
    const Result<HostedRoomSettings> room = derive_room(settings, table.name, table.assignments);
    invariant(!room || (room->tick_rate > 0 && room->name.find_first_of("/.") == std::string::npos),
              "a bad room passed");
  }
}

void try_admin_body(const Settings& defaults, const std::string& text) {
  const Result<AdminFields> fields = AdminFields::parse(text);
  if (!fields || !fields->room(defaults)) return;
  invariant(static_cast<bool>(AdminFields::parse(fields->to_json())), "a stored room does not load");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const Settings defaults{.games = {"balls", "swarm"}, .room = {.game = "balls"}};
  const std::string key = all_settings()[data[0] % all_settings().size()].key();
  const std::string rest(text_of({data + 1, size - 1}));
  try_config(defaults, rest);
  try_config(defaults, key + " = " + rest);
  try_config(defaults, "[rooms.a]\n" + key + " = '" + rest + "'");
  try_admin_body(defaults, rest);
  try_admin_body(defaults, R"({"name": "a", ")" + key + "\": " + rest + "}");
  return 0;
}
