// tickhall-client: plays any game or recording.
#include <cstdio>

#include "app/application.hpp"

namespace {

using tickhall::detail::ClientFailure;

int report(const ClientFailure& failure) {
  std::fprintf(stderr, "tickhall-client: %s\n", failure.error.message.c_str());
  return static_cast<int>(failure.status);
}

}  // namespace

int main(int argc, char** argv) {
  auto flags = tickhall::detail::parse_client_flags(argc, argv);
  if (!flags) return report({ClientFailure::Status::bad_input, flags.error()});
  if (!flags->answer.empty()) {
    std::fputs(flags->answer.c_str(), stdout);
    return 0;
  }
  const auto failure = tickhall::detail::Application(std::move(*flags)).run();
  return failure ? report(*failure) : 0;
}
