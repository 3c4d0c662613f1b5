#include <tickhall/server.hpp>

#include "support/bazaar_game.hpp"

int main(int argc, char** argv) { return tickhall::run_server(argc, argv, tickhall::test::bazaar_game); }
