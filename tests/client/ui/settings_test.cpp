#include "ui/settings.hpp"

#include <gtest/gtest.h>

#include "base/files.hpp"
#include "support/files.hpp"
#include "ui/player_keys.hpp"

namespace tickhall::detail {
namespace {

ClientSettings golden_settings() {
  ClientSettings settings{.name = "Zo\u00EB",
                          .volume = 35,
                          .rumble = false,
                          .full_screen = true,
                          .network_graph = true,
                          .graphics = GraphicsSetting::fast,
                          .bindings{.dead_zone = 0.15F},
                          .recent{{"example.org:7000", "cup", "runway"}}};
  settings.bindings.bind(Control::a, SDL_SCANCODE_W);
  settings.bindings.bind(Control::b, Control::right_trigger);
  settings.bindings.bind(Control::y, Control::paddle_1);
  return settings;
}

TEST(ClientSettings, VersionOneIsReadWhole) {
  EXPECT_EQ(*load_client_settings(test::source_path("tests/golden/client-settings-1.json")), golden_settings());
}

TEST(ClientSettings, VersionTwoIsReadAndWrittenAsItAlwaysWas) {
  const std::filesystem::path golden = test::source_path("tests/golden/client-settings-2.json");
  ClientSettings settings = golden_settings();
  settings.mouse_sensitivity = 150;
  settings.stick_sensitivity = 60;
  settings.invert_stick = true;
  settings.game_keys["shooter"][Control::right_trigger] = key_of(MouseKey::right);
  EXPECT_EQ(*load_client_settings(golden), settings);
  EXPECT_EQ(format_client_settings(settings), *read_text_file(golden, 10'000));
  settings.music_volume = 30;
  EXPECT_EQ(*parse_client_settings(format_client_settings(settings)), settings);
}

TEST(PlayerKeys, EachClientThatRunsHasItsOwnAndFindsItAgain) {
  const test::ScratchFolder folder;
  const auto take = [&](const char* name) { return *PlayerKey::take(folder.path(), name); };
  std::unique_ptr<PlayerKey> ann = take("ann");
  std::unique_ptr<PlayerKey> bob = take("bob");
  const std::string anns = ann->secret();
  const std::string bobs = bob->secret();
  EXPECT_NE(anns, bobs);
  EXPECT_NE(take("ann")->secret(), anns);
  ann.reset();
  bob.reset();
  EXPECT_EQ(take("bob")->secret(), bobs);
  EXPECT_EQ(take("ann")->secret(), anns);
  const std::string cats = take("cat")->secret();
  EXPECT_TRUE(cats != anns && cats != bobs) << "where several people play, a new name is another";
}

TEST(PlayerKeys, OnePersonMayChangeTheirNameAndAKilledClientsKeyWaitsForIt) {
  const test::ScratchFolder folder;
  const auto take = [&](const char* name) { return *PlayerKey::take(folder.path(), name); };
  const std::string first = take("ann")->secret();
  std::unique_ptr<PlayerKey> running = take("anne");
  EXPECT_EQ(running->secret(), first);
  const std::string second = take("anne")->secret();
  running.reset();
  folder.write("2/playing", "");
  EXPECT_EQ(take("anne")->secret(), second);
  folder.write("1/playing", "");
  EXPECT_NE(take("cat")->secret(), first);
}

TEST(PlayerKeys, VersionOneIsReadAndADamagedOneIsNeverReplaced) {
  const test::ScratchFolder folder;
  std::filesystem::create_directory(folder / "1");
  folder.write("1/secret", test::text_in(test::source_path("tests/golden/player-secret-1.txt")));
  EXPECT_TRUE((*PlayerKey::take(folder.path(), "ann"))->secret().starts_with("00112233"));
  folder.write("1/secret", "tickhall-player-1 0011");
  EXPECT_FALSE(PlayerKey::take(folder.path(), "ann"));
  EXPECT_EQ(test::text_in(folder / "1/secret"), "tickhall-player-1 0011");
}

TEST(ClientSettings, AMissingFileGivesDefaultsAndSavingMakesItsFolder) {
  const test::ScratchFolder folder;
  EXPECT_EQ(*load_client_settings(folder / "new/client.json"), ClientSettings{});
  ASSERT_TRUE(save_client_settings(folder / "new/client.json", golden_settings()));
  EXPECT_EQ(*load_client_settings(folder / "new/client.json"), golden_settings());
}

TEST(ClientSettings, EveryKeyThatCanBeBoundSurvivesSaving) {
  for (int code = 0; code < SDL_NUM_SCANCODES; ++code) {
    if (!is_bindable(static_cast<Key>(code))) continue;
    ClientSettings settings;
    settings.bindings.bind(Control::a, static_cast<Key>(code));
    EXPECT_EQ(*parse_client_settings(format_client_settings(settings)), settings) << key_name(static_cast<Key>(code));
  }
}

TEST(ClientSettings, AFileEditedByHandNeedsOnlyWhatDiffers) {
  const auto settings = parse_client_settings(
      "\xEF\xBB\xBF{\r\n// quiet\r\n\"Volume\": 5, \"graphics\": \" Best \", \"keys\": {\"A\": \"tab\"}}");
  ASSERT_TRUE(settings) << settings.error().message;
  ClientSettings expected{.volume = 5, .graphics = GraphicsSetting::best};
  expected.bindings.bind(Control::a, SDL_SCANCODE_TAB);
  EXPECT_EQ(*settings, expected);
}

TEST(ClientSettings, AnErrorNamesTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"{\n\"volume\" 1}", "line 2"},
      {R"({"version": 3})", "version is not 1 or 2"},
      {R"({"volum": 2})", R"(did you mean "volume")"},
      {R"({"volume": 101})", "from 0 to 100"},
      {R"({"volume": 1e999})", "too large"},
      {R"({"dead_zone": 0.25})", "whole percentage"},
      {R"({"keys": {"a": "Escape"}})", "keys.a"},
      {R"({"pad": {"a": "back"}})", "pad.a"},
      {R"({"recent": [3]})", "with an address"},
      {std::string(20'000, '[') + std::string(20'000, ']'), "does not hold settings"},
  };
  for (const auto& [text, expected] : cases) {
    const std::string message = parse_client_settings(text).error().message;
    EXPECT_NE(message.find(expected), std::string::npos) << expected << ": " << message;
  }
}

TEST(ClientSettings, RecentServersAreFewAndNewestFirst) {
  ClientSettings settings;
  for (const char* address : {"a", "b", "c", "d", "e", "f", "c"}) settings.remember({address, "main", "balls"});
  std::string order;
  for (const RecentServer& server : settings.recent) order += server.address;
  EXPECT_EQ(order, "cfedb");
}

}  // namespace
}  // namespace tickhall::detail
