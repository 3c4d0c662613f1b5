// A game's images, sounds, models and animation clips. Clients fetch those that they lack on joining.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/presentation.hpp>

namespace tickhall {

struct ImageOptions {
  /// The image is a grid of equal frames, numbered from 0 along each row in turn.
  int columns = 1;
  int rows = 1;
  /// Blends pixels when enlarged, for painted art. By default they stay crisp.
  bool smooth = false;
};

/// The colour that a character stands for in pixel art. Spaces and full stops are clear.
struct Ink {
  char sign = '#';
  Colour colour = rgb(0xffffff);
};

/// One frame of pixel art, as rows of characters from the top.
using PixelRows = std::vector<std::string>;

enum class Wave : std::uint8_t { sine, triangle, square, saw, noise };

/// One voice of a synthesised sound. It rises over `attack` and then dies away.
struct Note {
  Wave wave = Wave::square;
  float hertz = 440;
  /// The pitch that it slides to, or 0 to stay.
  float end_hertz = 0;
  float seconds = 0.15F;
  /// Seconds from the start of the sound.
  float start = 0;
  float volume = 0.5F;
  float attack = 0.004F;
};

/// Notes from text such as "C4 E4 G4 - . F#4 Bb3", each a copy of `voice` and one `voice.seconds` after the last.
/// "-" holds the note before, "." rests, and bar lines "|" are ignored.
std::vector<Note> melody(std::string_view notes, const Note& voice = {});

/// One shape of a model, placed relative to the entity.
struct Part {
  ShapeKind kind = ShapeKind::box;
  Vec3 size{1, 1, 1};
  Vec3 position{0, 0, 0};
  /// Degrees about z, then x, then y.
  Vec3 rotation{0, 0, 0};
  Colour colour = rgb(0xffffff);
  Finish finish = Finish::matte;
  /// Takes on the colour of the Model component, such as a player's.
  bool painted = false;
  /// Adds its mirror image across x = 0.
  bool mirrored = false;
};

/// A pose at a time. Between two keys it is blended.
struct Keyframe {
  float seconds = 0;
  Vec3 scale{1, 1, 1};
  /// Degrees about z, then x, then y. Sprites turn about z only.
  Vec3 rotation{0, 0, 0};
  /// Metres, or points with y up for widgets on the screen.
  Vec3 offset{0, 0, 0};
  /// Multiplies the entity's colour and alpha.
  Colour colour = rgb(0xffffff);
};

/// What an Animation component plays: frames of an image, keyframes, or both.
struct Clip {
  std::vector<std::uint16_t> frames;
  float frames_per_second = 8;
  /// In order of time.
  std::vector<Keyframe> keys;
  /// Otherwise it stops on its last frame and key.
  bool loops = true;
  /// Eases in and out of each key. Leave it off for a steady spin.
  bool eased = false;
};

struct ModelOptions {
  /// These are applied in this order. The rotation is in degrees about z, then x, then y.
  float scale = 1;
  Vec3 rotation{0, 0, 0};
  Vec3 offset{0, 0, 0};
  /// The materials that take the colour of the Model component. By default those whose names start with "paint", or
  /// all if there are none.
  std::vector<std::string> painted;
  /// Nodes whose meshes are left out, such as the spare weapons of a character.
  std::vector<std::string> hidden;
};

namespace detail {
struct AssetStore;
}

/// Each `add_` and `load_` function returns `AssetId(name)`, and throws UsageError for a name in use, a file that
/// cannot be read or a limit passed.
class Assets {
 public:
  Assets();
  Assets(Assets&&) noexcept;
  Assets& operator=(Assets&&) noexcept;
  ~Assets();

  AssetId add_image(std::string_view name, const std::string& png_file, const ImageOptions& options = {});
  AssetId add_image(std::string_view name, ByteView png, const ImageOptions& options = {});

  /// Every frame is as large as the largest: short rows are filled on the right, and short frames at the top.
  AssetId add_pixel_art(std::string_view name, const std::vector<Ink>& palette, const std::vector<PixelRows>& frames);

  /// Takes what libsndfile reads, such as WAV in any common encoding or AIFF, and mixes the channels into one.
  AssetId add_sound(std::string_view name, const std::string& wav_file);
  AssetId add_sound(std::string_view name, ByteView wav);

  /// A sound made of notes, which costs a few bytes each.
  AssetId add_synth(std::string_view name, const std::vector<Note>& notes);

  /// Plays all `voices` together. A SoundLoop repeats after `seconds`, or by default when the last note ends.
  AssetId add_tune(std::string_view name, const std::vector<std::vector<Note>>& voices, float seconds = 0);

  AssetId add_model(std::string_view name, const std::vector<Part>& parts);
  AssetId add_clip(std::string_view name, const Clip& clip);

  /// Triangles for a Collider, each as three indices into `points`. Both sides of a triangle are solid.
  AssetId add_mesh(std::string_view name, const std::vector<Vec3>& points, const std::vector<std::uint32_t>& indices);

  // These read a file once for all rooms. It is one that is built in with EMBED, or else is found from the working
  // folder, or else from the program's.

  /// A .glb or .gltf file, for a Model. It also has the form for a Collider.
  AssetId load_model(std::string_view name, const std::string& file, const ModelOptions& options = {});
  /// The same, made to fit a Character of that height: turned from glTF's front to ours, and centred on its Position.
  AssetId load_character(std::string_view name, const std::string& file, float height = 1.8F,
                         const ModelOptions& options = {});

  /// Ogg Vorbis, which stays compressed, or what add_sound takes. Stereo stays stereo.
  AssetId load_sound(std::string_view name, const std::string& file);
  /// The same, but play starts without waiting for it, and it follows the player's volume for music.
  AssetId load_music(std::string_view name, const std::string& file);

  bool contains(AssetId asset) const;

  /// What the `add_` functions were given, as one blob of at most `max_bytes`, in the format of schemas/assets.fbs.
  /// Empty if there is nothing.
  Bytes pack() const;

  static constexpr std::size_t max_bytes = std::size_t{16} << 20;

 private:
  friend detail::AssetStore& store_of(const Assets& assets) { return *assets.store_; }

  std::unique_ptr<detail::AssetStore> store_;
};

}  // namespace tickhall
