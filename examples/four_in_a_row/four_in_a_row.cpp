// Four in a row: two players take turns to drop discs. Anyone else watches until a side comes free.
#include <algorithm>

#include <four_in_a_row.hpp>

#include <tickhall/this_game.hpp>

using namespace tickhall;
using namespace four;

namespace {

constexpr int columns = 7;
constexpr int rows = 6;
using Discs = Query<const Disc>;

Position cell(int column, int row, float depth = 0) {
  return {static_cast<float>(column), static_cast<float>(row), depth};
}
Colour colour_of(Side side) { return side == Side::red ? rgb(0xF0544F) : rgb(0xFFD23F); }
Shape disc_shape(Colour colour) { return {ShapeKind::disc, Vec3(0.84F), colour, Finish::flat}; }

Side side_at(Discs discs, int column, int row) {
  Side side = Side::nobody;
  discs.each([&](const Disc& disc) { side = disc.column == column && disc.row == row ? disc.side : side; });
  return side;
}

bool completes_a_line(Discs discs, const Disc& disc) {
  const auto run = [&](int right, int up) {
    int steps = 1;
    while (side_at(discs, disc.column + steps * right, disc.row + steps * up) == disc.side) ++steps;
    return steps - 1;
  };
  const auto line = [&](int right, int up) { return run(right, up) + 1 + run(-right, -up) >= 4; };
  return line(1, 0) || line(0, 1) || line(1, 1) || line(1, -1);
}

void deal_sides(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    const Side side = seat.number == 0 ? Side::red : Side::yellow;
    commands.add(avatar, Hand{side}, Position{}, disc_shape(colour_of(side)), NameTag{0.5F, colour_of(side)});
  }
}

void aim(Query<Hand, Position, const Input> hands, const Board& board) {
  hands.each([&](Hand& hand, Position& position, const Input& input) {
    if (pressed(input, Lean::left)) hand.column = std::max(hand.column - 1, 0);
    if (pressed(input, Lean::right)) hand.column = std::min(hand.column + 1, columns - 1);
    const bool to_move = hand.side == board.turn && !board.over;
    position = to_move ? cell(hand.column, rows) : cell(hand.side == Side::red ? -2 : columns + 1, rows / 2);
  });
}

void play(Query<const Hand, const Input> hands, Discs discs, Board& board, Commands& commands, Emit<Sound> sound) {
  hands.each([&](const Hand& hand, const Input& input) {
    if (board.over && pressed(input, Button::start)) {
      discs.each([&](Entity disc, const Disc&) { commands.destroy(disc); });
      board = {.turn = board.turn};
    } else if (!board.over && hand.side == board.turn && pressed(input, Button::a)) {
      int row = 0;
      while (side_at(discs, hand.column, row) != Side::nobody) ++row;
      if (row == rows) return;
      commands.spawn(Disc{hand.side, hand.column, row}, cell(hand.column, rows), disc_shape(colour_of(hand.side)));
      sound({.sound = AssetId("drop")});
    }
  });
}

void fall(Query<Position, const Disc> discs, const Time& time) {
  discs.each([&](Position& position, const Disc& disc) {
    position.y = std::max(position.y - 18 * time.step, static_cast<float>(disc.row));
  });
}

void judge(Added<Disc> dropped, Discs discs, Query<Player, const Hand> players, Board& board) {
  for (const auto& [entity, disc] : dropped) {
    if (completes_a_line(discs, disc)) board.winner = disc.side;
    board.over = board.winner != Side::nobody || discs.count() == columns * rows;
    board.turn = disc.side == Side::red ? Side::yellow : Side::red;
    players.each([&](Player& player, const Hand& hand) { player.score += hand.side == board.winner ? 1 : 0; });
  }
}

const char* news(const Board& board, std::size_t players) {
  if (players < 2) return "Waiting for two players";
  if (!board.over) return board.turn == Side::red ? "Red: [LS] aims, [A] drops" : "Yellow: [LS] aims, [A] drops";
  if (board.winner == Side::nobody) return "A draw. [START] plays again";
  return board.winner == Side::red ? "Red wins! [START] plays again" : "Yellow wins! [START] plays again";
}

void write_caption(Query<Text, Caption> captions, Query<const Hand> hands, const Board& board) {
  captions.each([&](Text& text) { text.text = news(board, hands.count()); });
}

void set_up(Game& game) {
  game.limit_seats(2);
  game.assets().add_synth("drop", melody("G4 C4", {.seconds = 0.06F, .volume = 0.3F}));

  World& world = game.world();
  world.spawn(Position{3, 2.5F, -2},
              Shape{ShapeKind::box, {columns + 0.2F, rows + 0.1F, 1}, rgb(0x2F5FD0), Finish::flat});
  for (int hole = 0; hole < columns * rows; ++hole) {
    world.spawn(cell(hole % columns, hole / columns, -1), disc_shape(rgb(0x10222B)));
  }
  world.spawn(cell(3, 3), Camera{.projection = Projection::orthographic, .extent = {13, 9}});
  world.spawn(Caption{}, OnScreen{Anchor::bottom}, Text{});
  world.spawn(OnScreen{Anchor::top_left}, Scoreboard{}, Panel{.title = "Wins"});

  game.add_system(Phase::input, "deal_sides", deal_sides);
  game.add_system(Phase::input, "aim", aim);
  game.add_system(Phase::input, "play", play);
  game.add_system(Phase::movement, "fall", fall);
  game.add_system(Phase::scoring, "judge", judge);
  game.add_system(Phase::presentation, "write_caption", write_caption);
}

}  // namespace

const GameDefinition tickhall::this_game{"four-in-a-row", set_up, "line up four discs before your rival does"};
