// The fonts that the system has installed.
#include <memory>

#include <fontconfig/fontconfig.h>

#include "render/font_files.hpp"

namespace tickhall::detail {
namespace {

struct FcDeleter {
  void operator()(FcConfig* config) const { FcConfigDestroy(config); }
  void operator()(FcPattern* pattern) const { FcPatternDestroy(pattern); }
  void operator()(FcFontSet* set) const { FcFontSetDestroy(set); }
  void operator()(FcCharSet* set) const { FcCharSetDestroy(set); }
};

template <class T>
using FcOwned = std::unique_ptr<T, FcDeleter>;

/// Appends the installed outline fonts, best first, without those that add no character.
void list_faces(FcConfig* config, bool bold, std::vector<FontFile>& faces) {
  const char* wanted = bold ? "Play,DejaVu Sans,sans-serif:bold" : "Play,DejaVu Sans,sans-serif:regular";
  const FcOwned<FcPattern> pattern(FcNameParse(reinterpret_cast<const FcChar8*>(wanted)));
  FcConfigSubstitute(config, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result = FcResultMatch;
  const FcOwned<FcFontSet> sorted(FcFontSort(config, pattern.get(), FcTrue, nullptr, &result));
  for (int i = 0; sorted && i < sorted->nfont; ++i) {
    const FcPattern* font = sorted->fonts[i];
    FcChar8* file = nullptr;
    FcCharSet* characters = nullptr;
    FcBool outline = FcFalse;
    int index = 0;
    FcPatternGetString(font, FC_FILE, 0, &file);
    FcPatternGetCharSet(font, FC_CHARSET, 0, &characters);
    FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    if (file == nullptr || characters == nullptr || outline == FcFalse) continue;
    const std::shared_ptr<FcCharSet> kept(FcCharSetCopy(characters), FcDeleter());
    faces.push_back({bold, reinterpret_cast<const char*>(file), index,
                     [kept](char32_t character) { return FcCharSetHasChar(kept.get(), character) != FcFalse; }});
  }
}

}  // namespace

std::vector<FontFile> find_font_files() {
  std::vector<FontFile> files;
  if (const FcOwned<FcConfig> config(FcInitLoadConfigAndFonts()); config) {
    for (const bool bold : {false, true}) list_faces(config.get(), bold, files);
  }
  return files;
}

std::string advice_on_fonts() { return "install fonts-play and fonts-dejavu-core"; }

}  // namespace tickhall::detail
