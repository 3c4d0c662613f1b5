// The process that does one job of a hunt.
#pragma once

#include "hunt/work/job.hpp"

namespace tickhall::detail {

/// An error means that not even the outcome could be written.
Status do_job(const JobFiles& files, std::span<const GameDefinition> games);

}  // namespace tickhall::detail
