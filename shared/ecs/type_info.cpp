#include <atomic>

#include <tickhall/detail/type_info.hpp>

namespace tickhall::detail {

std::uint32_t next_type_index() {
  static std::atomic<std::uint32_t> next{0};
  return next++;
}

std::string_view type_name_in(std::string_view signature) {
  constexpr std::string_view lead = "T = ";
  std::string_view name = signature.substr(signature.find(lead) + lead.size());
  name = name.substr(0, name.find_first_of(";]"));
  const std::size_t scope = name.rfind("::", name.find('<'));
  return scope == std::string_view::npos ? name : name.substr(scope + 2);
}

}  // namespace tickhall::detail
