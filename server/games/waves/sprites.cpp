// The pixel art and its clips. Everyone faces right. A figure's frames are: standing, two strides.
#include "games/waves/art.hpp"

namespace tickhall::waves {
namespace {

/// Three tones of a figure's own colour, and what all figures share.
std::vector<Ink> palette(Colour own) {
  const auto towards = [&](Colour other, int percent) {
    const auto mix = [&](int from, int to) { return static_cast<std::uint8_t>(from + (to - from) * percent / 100); };
    return Colour{mix(own.r, other.r), mix(own.g, other.g), mix(own.b, other.b)};
  };
  return {{'o', own},
          {'O', towards(rgb(0xFFFFFF), 50)},
          {'x', towards(rgb(0x201040), 38)},
          {'#', rgb(0x171226)},
          {'w', rgb(0xF6F3EA)},
          {'g', rgb(0xA9B4C4)},
          {'d', rgb(0x566078)},
          {'v', rgb(0x1D2B53)},
          {'c', power_colour},
          {'y', gold_colour},
          {'r', rgb(0xFF3B55)},
          {'b', rgb(0x9A6234)}};
}

std::vector<PixelRows> on_legs(const PixelRows& body, std::vector<PixelRows> legs) {
  for (PixelRows& frame : legs) frame.insert(frame.begin(), body.begin(), body.end());
  return legs;
}

// clang-format off
std::vector<PixelRows> hero_frames() {
  return on_legs({".....######.....",
                  "....#OOOOoo#....",
                  "...#OOoooooo#...",
                  "...#Oo#######...",
                  "...#oo#vcvvc#...",
                  "...#oo#vcvvc#...",
                  "...#xoo######...",
                  "....#xxxxxx#....",
                  "..###owwwo######",
                  ".#gd#Oowddggggc#",
                  ".#gd#ooowwd#####",
                  "..###xxxxx##...."},
                {{"....#oo#oo#.....",
                  "....#dd#ddd#....",
                  "....########...."},
                 {"...#oo###oo##...",
                  "..#ddd#.#dddd#..",
                  "..####...#####.."},
                 {".....#ooo#......",
                  ".....#dddd#.....",
                  "......#####....."}});
}

std::vector<PixelRows> guard_frames() {
  return on_legs({".....##.....",
                  "....#yy#....",
                  "...######...",
                  "..#wwwggg#..",
                  ".#wg######..",
                  ".#gg#vcvc#..",
                  ".#dg########",
                  "..#oOoodggc#",
                  "..#xooox####"},
                {{"...#d##d#...",
                  "...######..."},
                 {"..#d#..#d#..",
                  "..###..###.."},
                 {"....#dd#....",
                  "....####...."}});
}

std::vector<PixelRows> slime_frames(const PixelRows& hat) {
  std::vector<PixelRows> frames =
      {{".....######.....",
        "...##OOOooo##...",
        "..#OOwOoooooo#..",
        ".#OOOoooooooox#.",
        ".#Ooooww#oww#x#.",
        "#ooooow##ow##ox#",
        "#ooooooooooooox#",
        "#xoooooo###ooxx#",
        "#xxoooooooooxxx#",
        ".#xxxxxxxxxxxx#.",
        "..############.."},
       {"......####......",
        "....##OOoo##....",
        "...#OOwooooo#...",
        "..#OOOoooooox#..",
        "..#Oooww#oww##..",
        "..#oooo##ow###..",
        "..#oooooooooo#..",
        "..#ooooo###ox#..",
        "..#xoooo#r#ox#..",
        "..#xxooooooxx#..",
        "...#xxxxxxxx#...",
        "....########...."},
       {"....########....",
        "..##OOwOoooo##..",
        ".#OOOoooooooox#.",
        "#Ooooo###o###ox#",
        "#ooooooooooooox#",
        "#xoooooo###ooxx#",
        "#xxxxxxxxxxxxxx#",
        ".##############."}};
  for (PixelRows& frame : frames) frame.insert(frame.begin(), hat.begin(), hat.end());
  return frames;
}

PixelRows crown() {
  return {"....#..##..#....",
          "...#y##yy##y#...",
          "...#yyyrryyy#...",
          "....#yyyyyy#...."};
}

std::vector<PixelRows> bat_frames() {
  return {{".....#....#.....",
           "....#o####o#....",
           ".####oOOooo####.",
           "#OOo#oyooyo#oOO#",
           "#ooxxooooooxxoo#",
           "#x#x#xw##wx#x#x#",
           ".#.#.#xxxx#.#.#.",
           "......####......",
           "................",
           "................"},
          {"##............##",
           "#O#..#....#..#O#",
           "#oO##o####o##Oo#",
           "#xoo#oOOooo#oox#",
           ".#xx#oyooyo#xx#.",
           "..##xoooooox##..",
           "....#xw##wx#....",
           ".....#xxxx#.....",
           "......####......",
           "................"},
          {".....#....#.....",
           "....#o####o#....",
           "....#oOOooo#....",
           "..###oyooyo###..",
           ".#OOxooooooxOO#.",
           "#Oox#xw##wx#xoO#",
           "#ox#.#xxxx#.#xo#",
           "#x#...####...#x#",
           "##............##",
           "................",
           "................"}};
}

std::vector<PixelRows> archer_frames() {
  return on_legs({"....#####.......",
                  "...#OOooo#......",
                  "..#Oo#####..##..",
                  "..#o#wwwww##bb#.",
                  "..#o#w#w#w#g#b#.",
                  "..#o#wrwrw#g.#b#",
                  "..#xo#www#.g.#b#",
                  "..#xx#g#g##g##b#",
                  ".#oxxo##wwwwwbb#",
                  ".#oox#www##g##b#",
                  ".#oxx##g#..g#b#.",
                  ".#xxx#www#.#bb#."},
                {{"..###w##w#..##..",
                  "....#w##w##.....",
                  "....#######....."},
                 {"..##w#..#w#.##..",
                  "..#w#...#ww#....",
                  "..###...####...."},
                 {"..####ww#...##..",
                  ".....#www#......",
                  ".....#####......"}});
}

std::vector<PixelRows> brute_frames() {
  return on_legs({".....#......#.......",
                  "....#w######w#..###.",
                  "....#wOOOOoow#.#bbb#",
                  "....#OOoooooo#.#bgb#",
                  "....#Oo##oo###.#bbb#",
                  "..###ooyroyro###bbg#",
                  ".#OO#oooooooo#o#bbb#",
                  "#OOoo#w####w#ooo#b#.",
                  "#Oooox#xxxx#xooo#b#.",
                  "#oo#ooOOOOooox#oOOo#",
                  "#oo#oOOOOOOoox#oooo#",
                  "#xx#ooOOOOooxx##xx#.",
                  ".###bbbbyybbbb#.##..",
                  "...#bbbbbbbbbb#....."},
                {{"....#oox##oox#......",
                  "....#xxx##xxxx#.....",
                  "....###########....."},
                 {"...#oox#..#oox#.....",
                  "..#xxxx#..#xxxx#....",
                  "..######..######...."},
                 {".....#ooxoox#.......",
                  ".....#xxxxxxx#......",
                  ".....#########......"}});
}

std::vector<PixelRows> coin_frames() {
  return {{"..####..", ".#OOOo#.", "#OOwoox#", "#Oowoox#", "#Oowoox#", "#Ooooox#", ".#oxxx#.", "..####.."},
          {"...##...", "..#OO#..", ".#Owox#.", ".#Owox#.", ".#Owox#.", ".#Ooox#.", "..#xx#..", "...##..."},
          {"...##...", "..#wO#..", "..#wo#..", "..#Oo#..", "..#Oo#..", "..#Ox#..", "..#ox#..", "...##..."}};
}
// clang-format on

void add_frame_clips(Assets& assets) {
  const auto bounce = [](float seconds, float height) {
    return std::vector<Keyframe>{{0}, {.seconds = seconds / 2, .offset = {0, height, 0}}, {seconds}};
  };
  assets.add_clip("breathe", {.frames = {0}, .keys = {{0}, {0.6F, {1.03F, 0.96F, 1}}, {1.2F}}, .eased = true});
  assets.add_clip("run", {.frames = {1, 0, 2, 0}, .frames_per_second = 12, .keys = bounce(1.0F / 6, 0.07F)});
  assets.add_clip("plod", {.frames = {1, 0, 2, 0}, .frames_per_second = 6, .keys = bounce(1.0F / 3, 0.06F)});
  assets.add_clip("hop",
                  {.frames = {0, 1, 1, 0, 2}, .frames_per_second = 10, .keys = bounce(0.5F, 0.22F), .eased = true});
  assets.add_clip("wobble", {.frames = {0, 2}, .frames_per_second = 4});
  assets.add_clip("flap", {.frames = {1, 0, 2, 0},
                           .frames_per_second = 14,
                           .keys = {{.offset = {0, 0.3F, 0}},
                                    {.seconds = 0.3F, .offset = {0, 0.45F, 0}},
                                    {.seconds = 0.6F, .offset = {0, 0.3F, 0}}}});
  const Colour pale = rgb(0xB8E4FF, 110);
  assets.add_clip("ghost", {.frames = {2},
                            .keys = {{.colour = pale},
                                     {.seconds = 0.7F, .offset = {0, 0.3F, 0}, .colour = pale},
                                     {.seconds = 1.4F, .colour = pale}},
                            .eased = true});
  assets.add_clip("coin_spin", {.frames = {0, 0, 1, 2, 1}, .frames_per_second = 10});
  assets.add_clip("coin_blink",
                  {.frames = {0}, .keys = {{0}, {.seconds = 0.15F, .colour = rgb(0xFFFFFF, 40)}, {0.3F}}});
}

}  // namespace

void add_sprites(Assets& assets) {
  for (int slot = 0; slot < max_heroes; ++slot) {
    assets.add_pixel_art(dyed("hero", slot), palette(hero_colours[slot]), hero_frames());
    assets.add_pixel_art(dyed("guard", slot), palette(hero_colours[slot]), guard_frames());
  }
  assets.add_pixel_art("slime", palette(rgb(0xE85BC8)), slime_frames({}));
  assets.add_pixel_art("king", palette(rgb(0xFF4D4D)), slime_frames(crown()));
  assets.add_pixel_art("bat", palette(rgb(0x8F6BFF)), bat_frames());
  assets.add_pixel_art("archer", palette(rgb(0xC23B4E)), archer_frames());
  assets.add_pixel_art("brute", palette(rgb(0xE8833A)), brute_frames());
  assets.add_pixel_art("yeti", palette(rgb(0xCFE4FA)), brute_frames());
  assets.add_pixel_art("coin", palette(gold_colour), coin_frames());
  add_frame_clips(assets);
}

}  // namespace tickhall::waves
