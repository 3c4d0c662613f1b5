#include "cli/env_file.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_env_file_bytes = std::size_t{1} << 20;

/// Without its quotes or its comment.
std::string value_in(std::string_view text) {
  const std::string_view value = trim(text);
  if (!value.starts_with('"') && !value.starts_with('\''))
    return std::string(trim(text.substr(0, std::min(text.find(" #"), text.find("\t#")))));
  if (value.starts_with('\'')) return std::string(value.substr(1, value.find('\'', 1) - 1));
  std::string unquoted;
  std::istringstream(std::string(value)) >> std::quoted(unquoted);
  return unquoted;
}

Environment variables_in(std::string_view file) {
  Environment variables;
  for (std::string_view line : split(file, '\n')) {
    line = trim(line);
    if (line.starts_with("export")) line = trim(line.substr(6));
    const std::size_t equals = line.find_first_of("=:");
    if (!line.starts_with("TICKHALL_") || equals == std::string_view::npos) continue;
    variables[std::string(trim(line.substr(0, equals)))] = value_in(line.substr(equals + 1));
  }
  return variables;
}

}  // namespace

Status apply_env_file(Environment& environment, std::vector<std::string>& warnings) {
  const auto named = environment.find(env_file_variable);
  if (named == environment.end() || named->second.empty()) return {};
  const std::filesystem::path file = named->second;
  Environment written;
  if (std::error_code code; std::filesystem::status(file, code).type() != std::filesystem::file_type::not_found) {
    const Result<std::string> text = read_text_file(file, max_env_file_bytes);
    if (text) written = variables_in(*text);
    if (!text) warnings.push_back(text.error().message + "; so a $ in it counts only between single quotes");
  }

  for (const auto& [name, value] : written) {
    if (value.find("${") != std::string::npos) continue;
    std::string& in_force = environment.try_emplace(name, value).first->second;
    if (value.find('$') == std::string::npos || std::exchange(in_force, value) == value) continue;
    warnings.push_back(fmt::format("{} is taken as .env has it, with its $; for a variable, write ${{NAME}}", name));
  }
  for (const std::string_view secret : {"TICKHALL_PASSWORD", "TICKHALL_ADMIN_TOKEN"}) {
    const auto set = environment.find(secret);
    const auto line = written.find(secret);
    const bool meant = line != written.end() ? !line->second.empty() : set != environment.end();
    if (!meant || (set != environment.end() && !set->second.empty())) continue;
    return Error{
        fmt::format("{} is set, but has come out empty; put it between single quotes in .env, or remove it", secret)};
  }
  return {};
}

}  // namespace tickhall::detail
