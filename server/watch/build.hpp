// What `watch` asks of CMake, and what it makes of the answer.
#pragma once

#include "base/tool.hpp"

namespace tickhall::detail {

bool is_configured(const std::filesystem::path& build);
/// For the project in the working folder. It finds the Tickhall that this program was installed with.
std::vector<std::string> configure_arguments(const std::filesystem::path& build);
std::vector<std::string> build_arguments(const std::filesystem::path& build, const std::filesystem::path& program);

/// That of a project made by `new`: its name and "-server".
std::filesystem::path usual_server(const std::filesystem::path& build);

/// The line of a failed build's output that says the most, with paths from `project` on.
std::string first_error_in(std::string_view output, const std::filesystem::path& project);

}  // namespace tickhall::detail
