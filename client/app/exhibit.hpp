// A user's file, read as a game would read it, for --view.
#pragma once

#include "app/flags.hpp"
#include "import/imported.hpp"

namespace tickhall::detail {

struct Exhibit {
  /// The name under which its model or sound is loaded.
  static constexpr std::string_view subject = "subject";

  std::string file;
  SharedImport imported;
  ShownAssets assets;
  /// One line about it.
  std::string summary;
};

/// Only the desktop's client has this, and with it the importers.
Result<Exhibit> read_exhibit(const ClientFlags& flags);
/// For standard output: with the names that a game needs.
std::string describe_exhibit(const Exhibit& exhibit);

}  // namespace tickhall::detail
