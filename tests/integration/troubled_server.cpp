// A server whose games throw or get stuck.
#include <tickhall/server.hpp>

#include "support/troubled_games.hpp"

int main(int argc, char** argv) { return tickhall::run_server(argc, argv, tickhall::test::troubled_games); }
