#include <tickhall/server.hpp>

#include "support/party_game.hpp"

int main(int argc, char** argv) { return tickhall::run_server(argc, argv, tickhall::test::party_game); }
