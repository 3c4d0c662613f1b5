#include "watch/build.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::detail {

bool is_configured(const std::filesystem::path& build) {
  // CMake writes its cache even when it fails, but this file only once it has succeeded.
  std::error_code ignored;
  return std::filesystem::exists(build / "cmake_install.cmake", ignored);
}

std::vector<std::string> configure_arguments(const std::filesystem::path& build) {
  std::vector<std::string> arguments{"-S", ".", "-B", build.string()};
  if (std::error_code ignored; std::filesystem::exists(build / "CMakeCache.txt", ignored)) return arguments;
  arguments.push_back("-DCMAKE_PREFIX_PATH=" + program_path().parent_path().parent_path().generic_string());
  // It is the quickest to see that little has changed.
  if (!find_program("ninja").empty() && !process_environment().contains("CMAKE_GENERATOR"))
    arguments.emplace_back("-GNinja");
  return arguments;
}

std::vector<std::string> build_arguments(const std::filesystem::path& build, const std::filesystem::path& program) {
  const std::filesystem::path target = program_suffix().empty() ? program.filename() : program.stem();
  return {"--build",       build.string(), "--target",
          target.string(), "--parallel",   std::to_string(std::max(std::thread::hardware_concurrency(), 1U))};
}

std::filesystem::path usual_server(const std::filesystem::path& build) {
  constexpr std::string_view key = "\nCMAKE_PROJECT_NAME:STATIC=";
  const Result<std::string> cache = read_text_file(build / "CMakeCache.txt", std::size_t{16} << 20);
  const std::size_t at = cache ? cache->find(key) : std::string::npos;
  if (at == std::string::npos) return {};
  return build / fmt::format("{}-server{}", split(std::string_view(*cache).substr(at + key.size()), '\n').front(),
                             program_suffix());
}

std::string first_error_in(std::string_view output, const std::filesystem::path& project) {
  const std::vector<std::string_view> lines = split(output, '\n');
  auto found = lines.end();
  for (const std::string_view sign :
       {"undefined reference", "undefined symbol", "CMake Error", "error:", "error ", "tickhall-generate:"}) {
    if (found == lines.end())
      found =
          std::ranges::find_if(lines, [&](std::string_view line) { return line.find(sign) != std::string_view::npos; });
  }
  if (found == lines.end()) return "the terminal says why";
  std::string line(trim(*found));
  if (line.ends_with(':') && found + 1 != lines.end()) line += fmt::format(" {}", trim(found[1]));
  const std::string folder = (project / "").generic_string();
  for (std::size_t at = line.find(folder); at != std::string::npos; at = line.find(folder))
    line.erase(at, folder.size());
  return line;
}

}  // namespace tickhall::detail
