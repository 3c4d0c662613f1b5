#include "render/fonts.hpp"

#include <algorithm>
#include <vector>

#include <SDL_ttf.h>

#include "render/font_files.hpp"

namespace tickhall::detail {

struct FontDeleter {
  void operator()(TTF_Font* font) const { TTF_CloseFont(font); }
  void operator()(SDL_Surface* surface) const { SDL_FreeSurface(surface); }
};

template <class T>
using Owned = std::unique_ptr<T, FontDeleter>;

struct FontFace {
  FontFile file;
  /// Opened on first use, and null for good if that fails.
  Owned<TTF_Font> font;
  bool tried = false;
  int pixels = 0;
};

namespace {

bool load_face(FontFace& face) {
  if (!face.tried) {
    face.tried = true;
    face.font.reset(TTF_OpenFontIndex(face.file.path.c_str(), 16, face.file.index));
    if (face.font) TTF_SetFontHinting(face.font.get(), TTF_HINTING_LIGHT_SUBPIXEL);
  }
  return face.font != nullptr;
}

bool draws(FontFace& face, char32_t character, bool bold) {
  if (face.file.bold != bold) return false;
  if (face.file.has) return face.file.has(character) && load_face(face);
  return load_face(face) && TTF_GlyphIsProvided32(face.font.get(), character) != 0;
}

TTF_Font* set_up_for(FontFace& face, const TextRun& run) {
  TTF_Font* font = face.font.get();
  if (face.pixels != run.pixels) TTF_SetFontSize(font, run.pixels);
  face.pixels = run.pixels;
  const bool backwards = run.script != Script::left_to_right;
  TTF_SetFontDirection(font, backwards ? TTF_DIRECTION_RTL : TTF_DIRECTION_LTR);
  TTF_SetFontScriptName(font, !backwards ? "Latn" : run.script == Script::hebrew ? "Hebr" : "Arab");
  return font;
}

}  // namespace

struct Fonts::State {
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    faces.clear();
    TTF_Quit();
  }

  std::vector<FontFace> faces;
};

Result<std::unique_ptr<Fonts>> Fonts::open() {
  if (TTF_Init() != 0) return Error{std::string("cannot draw text: ") + TTF_GetError()};
  auto state = std::make_unique<State>();
  for (FontFile& file : find_font_files()) state->faces.push_back({std::move(file)});
  for (const bool bold : {false, true}) {
    if (std::ranges::none_of(state->faces, [&](FontFace& face) { return draws(face, '?', bold); })) {
      return Error{"no font is installed; " + advice_on_fonts()};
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
