// The fonts that come with the client, and after them those that Windows has for other scripts.
#include <array>

#include "platform/platform.hpp"
#include "render/font_files.hpp"

namespace tickhall::detail {
namespace {

struct FontFamily {
  const char* regular;
  const char* bold;
};

constexpr auto bundled_families = std::to_array<FontFamily>({
    {"Play-Regular.ttf", "Play-Bold.ttf"},
    {"DejaVuSans.ttf", "DejaVuSans-Bold.ttf"},
});

constexpr auto windows_families = std::to_array<FontFamily>({
    {"segoeui.ttf", "segoeuib.ttf"},
    {"YuGothR.ttc", "YuGothB.ttc"},    // Japanese
    {"msyh.ttc", "msyhbd.ttc"},        // Chinese
    {"malgun.ttf", "malgunbd.ttf"},    // Korean
    {"LeelawUI.ttf", "LeelaUIb.ttf"},  // Thai, Lao and Khmer
    {"Nirmala.ttf", "NirmalaB.ttf"},   // The scripts of India
    {"seguisym.ttf", "seguisym.ttf"},
});

void add_families(const std::filesystem::path& folder, std::span<const FontFamily> families,
                  std::vector<FontFile>& files) {
  for (const FontFamily& family : families) {
    files.push_back({false, (folder / family.regular).string()});
    files.push_back({true, (folder / family.bold).string()});
  }
}

}  // namespace

std::vector<FontFile> find_font_files() {
  std::vector<FontFile> files;
  add_families(program_path().parent_path() / "fonts", bundled_families, files);
  add_families(std::filesystem::path(process_environment()["WINDIR"]) / "Fonts", windows_families, files);
  return files;
}

std::string advice_on_fonts() { return "keep the folder \"fonts\" beside the client"; }

}  // namespace tickhall::detail
