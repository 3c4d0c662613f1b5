// What the `replay` commands print. Each text ends with a line break.
#pragma once

#include <string>

#include "replay/why.hpp"

namespace tickhall::detail {

std::string info_text(const RecordingReader& recording, std::uint64_t bytes);
std::string info_json(const RecordingReader& recording, std::uint64_t bytes);
std::string verdict_text(const RecordingReader& recording, const Verdict& verdict);
std::string why_text(const WhyQuestion& question, const WhyAnswer& answer);
std::string why_json(const WhyQuestion& question, const WhyAnswer& answer);

}  // namespace tickhall::detail
