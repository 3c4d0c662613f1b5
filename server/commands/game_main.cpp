// The `main` of a server with one game.
#include <tickhall/server.hpp>
#include <tickhall/this_game.hpp>

int main(int argc, char** argv) { return tickhall::run_server(argc, argv, tickhall::this_game); }
