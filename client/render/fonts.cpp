#include "render/fonts.hpp"

#include <algorithm>
#include <vector>

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

#include "base/text.hpp"

namespace tickhall::detail {

struct FontDeleter {
  void operator()(FcConfig* config) const { FcConfigDestroy(config); }
  void operator()(FcPattern* pattern) const { FcPatternDestroy(pattern); }
  void operator()(FcFontSet* set) const { FcFontSetDestroy(set); }
  void operator()(FcCharSet* set) const { FcCharSetDestroy(set); }
  void operator()(TTF_Font* font) const { TTF_CloseFont(font); }
  void operator()(SDL_Surface* surface) const { SDL_FreeSurface(surface); }
};

template <class T>
using Owned = std::unique_ptr<T, FontDeleter>;

struct FontFace {
  bool bold = false;
  std::string file;
  int index = 0;
  Owned<FcCharSet> characters;
  /// Opened on first use, and null for good if that fails.
  Owned<TTF_Font> font;
  bool tried = false;
  int pixels = 0;
};

namespace {

/// Appends the installed outline fonts, best first, without those that add no character.
void list_faces(FcConfig* config, bool bold, std::vector<FontFace>& faces) {
  const char* wanted = bold ? "Play,DejaVu Sans,sans-serif:bold" : "Play,DejaVu Sans,sans-serif:regular";
  const Owned<FcPattern> pattern(FcNameParse(reinterpret_cast<const FcChar8*>(wanted)));
  FcConfigSubstitute(config, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  FcResult result = FcResultMatch;
  const Owned<FcFontSet> sorted(FcFontSort(config, pattern.get(), FcTrue, nullptr, &result));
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
    FontFace& face = faces.emplace_back(FontFace{bold, reinterpret_cast<const char*>(file), index});
    face.characters.reset(FcCharSetCopy(characters));
  }
}

bool load_face(FontFace& face) {
  if (!face.tried) {
    face.tried = true;
    face.font.reset(TTF_OpenFontIndex(face.file.c_str(), 16, face.index));
    if (face.font) TTF_SetFontHinting(face.font.get(), TTF_HINTING_LIGHT_SUBPIXEL);
  }
  return face.font != nullptr;
}

bool draws(FontFace& face, char32_t character, bool bold) {
  return face.bold == bold && FcCharSetHasChar(face.characters.get(), character) != FcFalse && load_face(face);
}

TTF_Font* set_up_for(FontFace& face, const TextRun& run) {
  TTF_Font* font = face.font.get();
  if (face.pixels != run.pixels) TTF_SetFontSize(font, run.pixels);
  face.pixels = run.pixels;
  const char32_t first = first_character(run.text);
  const bool backwards = is_right_to_left(first);
  TTF_SetFontDirection(font, backwards ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
  TTF_SetFontScriptName(font, !backwards ? "Latn" : first < 0x600 ? "Hebr" : "Arab");
  return font;
}

}  // namespace

bool is_right_to_left(char32_t character) { return character >= 0x590 && character <= 0x6FF; }

struct Fonts::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    faces.clear();
    TTF_Quit();
  }

  Owned<FcConfig> config{FcInitLoadConfigAndFonts()};
  std::vector<FontFace> faces;
};

Result<std::unique_ptr<Fonts>> Fonts::open() {
  if (TTF_Init() != 0) return Error{std::string("cannot draw text: ") + TTF_GetError()};
  auto state = std::make_unique<State>();
  for (const bool bold : {false, true}) {
    if (state->config) list_faces(state->config.get(), bold, state->faces);
    if (std::ranges::none_of(state->faces, [&](FontFace& face) { return draws(face, '?', bold); })) {
      return Error{"no font is installed; install fonts-play and fonts-dejavu-core"};
    }
  }
  return std::unique_ptr<Fonts>(new Fonts(std::move(state)));
}

Fonts::Fonts(std::unique_ptr<State> state) : state_(std::move(state)) {}
Fonts::~Fonts() = default;

std::optional<int> Fonts::face_for(char32_t character, bool bold) {
  std::vector<FontFace>& faces = state_->faces;
  const auto found = std::ranges::find_if(faces, [&](FontFace& face) { return draws(face, character, bold); });
  if (found == faces.end()) return {};
  return static_cast<int>(found - faces.begin());
}

int Fonts::width(const TextRun& run) {
  int width = 0;
  TTF_SizeUTF8(set_up_for(state_->faces[run.face], run), run.text.c_str(), &width, nullptr);
  return width;
}

RunImage Fonts::render(const TextRun& run) {
  TTF_Font* font = set_up_for(state_->faces[run.face], run);
  // Shaded text is one byte a pixel, and that byte is its coverage.
  const Owned<SDL_Surface> surface(TTF_RenderUTF8_Shaded(font, run.text.c_str(), {255, 255, 255, 255}, {0, 0, 0, 255}));
  if (!surface) return {};
  RunImage image{surface->w, surface->h, TTF_FontAscent(font)};
  for (int y = 0; y < surface->h; ++y) {
    const std::uint8_t* row = static_cast<const std::uint8_t*>(surface->pixels) + y * surface->pitch;
    image.coverage.insert(image.coverage.end(), row, row + surface->w);
  }
  return image;
}

}  // namespace tickhall::detail
