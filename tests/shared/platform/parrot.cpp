// Prints its arguments and its folder of settings, a line each, and exits with 7 once it is asked to stop.
#include <future>
#include <iostream>

#include "platform/platform.hpp"

int main(int argc, char** argv) {
  using namespace tickhall::detail;
  prepare_program();
  std::promise<void> asked;
  const StopRequests stop_requests([&] { asked.set_value(); });
  for (const char* word : std::span(argv, argc).subspan(1)) std::cout << word << '\n';
  std::cout << user_settings_folder().string() << "\nready\n" << std::flush;
  asked.get_future().wait();
  return 7;
}
