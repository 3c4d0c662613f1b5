// tickhall-client: plays any game or recording.
#include "app/application.hpp"

int main(int argc, char** argv) {
  using namespace tickhall::detail;
  ClientFlags flags;
  return run_command(client_syntax(flags), arguments_of(argc, argv), [&](const ParsedCommand& parsed) {
    const tickhall::Status complete = complete_flags(flags, parsed);
    return complete ? Application(flags).run() : bad_input(complete.error());
  });
}
