// Reads accessors of every component type, dense or sparse.
#include <cstring>

#include "import/gltf/file.hpp"

namespace tickhall::detail::gltf {
namespace {

/// Of one accessor, and of all that one file reads. Meshes may share an accessor, or have one with no bytes at all.
constexpr std::size_t most_elements = 3 * art::max_triangles;
constexpr std::size_t most_numbers = 200'000'000;

template <class Number>
void read_as(ByteView bytes, std::size_t stride, bool normalised, Numbers& numbers) {
  const double unit = normalised && std::is_integral_v<Number> ? std::numeric_limits<Number>::max() : 1;
  for (std::size_t index = 0; index < numbers.values.size(); ++index) {
    Number number{};
    std::memcpy(&number, &bytes[index / numbers.width * stride + index % numbers.width * sizeof number], sizeof number);
    numbers.values[index] = unit == 1 ? number : std::max(number / unit, -1.0);
  }
}

struct Layout {
  std::size_t offset = 0;
  std::size_t stride = 0;  ///< 0 if they are packed.
  int component_type = 0;
  bool normalised = false;
};

/// Fills `numbers`, which has its size.
void read_elements(int accessor, ByteView bytes, const Layout& layout, Numbers& numbers) {
  const int component = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(layout.component_type));
  const std::size_t element = numbers.width * std::max(component, 1);
  const std::size_t stride = layout.stride != 0 ? layout.stride : element;
  if (numbers.size() == 0) return;
  if (layout.offset > bytes.size() || (numbers.size() - 1) * stride + element > bytes.size() - layout.offset)
    refuse_file("accessors[{}] is out of range: it ends past its buffer view", accessor);
  const std::map<int, decltype(&read_as<float>)> readers{
      {TINYGLTF_COMPONENT_TYPE_BYTE, read_as<std::int8_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, read_as<std::uint8_t>},
      {TINYGLTF_COMPONENT_TYPE_SHORT, read_as<std::int16_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, read_as<std::uint16_t>},
      {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, read_as<std::uint32_t>},
      {TINYGLTF_COMPONENT_TYPE_FLOAT, read_as<float>}};
  if (!readers.contains(layout.component_type))
    refuse_file("accessors[{}] has the component type {}, which glTF does not allow", accessor, layout.component_type);
  readers.at(layout.component_type)(bytes.subspan(layout.offset), stride, layout.normalised, numbers);
}

}  // namespace

Numbers File::numbers(int index) {
  const tinygltf::Accessor& accessor = model_.accessors.at(index);
  const auto width = static_cast<std::size_t>(std::max(tinygltf::GetNumComponentsInType(accessor.type), 1));
  numbers_read_ += std::min(accessor.count, most_elements) * width;
  if (accessor.count > most_elements || numbers_read_ > most_numbers)
    refuse_file("accessors[{}] takes it past the limit of {} triangles", index, art::max_triangles);
  Numbers all{width, std::vector<double>(accessor.count * width)};
  if (accessor.bufferView >= 0) {
    const std::size_t stride = model_.bufferViews.at(accessor.bufferView).byteStride;
    read_elements(index, view(accessor.bufferView),
                  {accessor.byteOffset, stride, accessor.componentType, accessor.normalized}, all);
  }
  const auto& sparse = accessor.sparse;
  if (!sparse.isSparse) return all;

  const auto count = static_cast<std::size_t>(sparse.count);
  if (count > accessor.count) refuse_file("accessors[{}] has more sparse elements than elements", index);
  Numbers places{1, std::vector<double>(count)};
  Numbers changed{width, std::vector<double>(count * width)};
  read_elements(index, view(sparse.indices.bufferView),
                {static_cast<std::size_t>(sparse.indices.byteOffset), 0, sparse.indices.componentType}, places);
  read_elements(index, view(sparse.values.bufferView),
                {static_cast<std::size_t>(sparse.values.byteOffset), 0, accessor.componentType, accessor.normalized},
                changed);
  for (std::size_t one = 0; one < count; ++one) {
    const double place = places.values[one];
    if (!(place >= 0 && place < static_cast<double>(accessor.count)))
      refuse_file("accessors[{}] has the sparse index {}, which is out of range", index, place);
    std::copy_n(&changed.values[one * width], width, &all.values[static_cast<std::size_t>(place) * width]);
  }
  return all;
}

}  // namespace tickhall::detail::gltf
