#include <atomic>

#include <tickhall/detail/type_info.hpp>

namespace tickhall::detail {

std::uint32_t next_type_index() {
  static std::atomic<std::uint32_t> next{0};
  return next++;
}

std::string_view type_name_in(std::string_view signature) {
  // GCC and Clang write "describe_type() [T = Name]", and MSVC "describe_type<struct Name>(void)".
  constexpr std::string_view lead = "T = ";
  std::string_view name;
  if (const std::size_t start = signature.find(lead); start != std::string_view::npos) {
    name = signature.substr(start + lead.size());
    name = name.substr(0, name.find_first_of(";]"));
  } else {
    name = signature.substr(0, signature.rfind('>'));
    name.remove_prefix(name.find(' ', name.find('<')) + 1);
  }
  const std::size_t scope = name.rfind("::", name.find('<'));
  return scope == std::string_view::npos ? name : name.substr(scope + 2);
}

}  // namespace tickhall::detail
