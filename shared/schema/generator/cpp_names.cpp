#include "schema/generator/cpp_names.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view cpp_keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default "
    "delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor "
    "xor_eq";

/// Those of the standard headers that every generated header includes, and that someone might choose as a name.
constexpr std::string_view standard_macros =
    "BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CHAR_MAX CHAR_MIN CLOCKS_PER_SEC CLOCK_MONOTONIC CLOCK_REALTIME DBL_EPSILON "
    "DBL_MAX DBL_MIN EACCES EAGAIN EBUSY EDOM EEXIST EFAULT EINTR EINVAL EIO ELOOP ENOENT ENOMEM EOF EPERM EPIPE "
    "ERANGE "
    "ETIME EXIT_FAILURE EXIT_SUCCESS FILENAME_MAX FLT_EPSILON FLT_MAX FLT_MIN HUGE_VAL INFINITY INT_MAX INT_MIN "
    "LINE_MAX LITTLE_ENDIAN LONG_MAX LONG_MIN MAXFLOAT MAX_INPUT M_E M_PI NAME_MAX NAN NDEBUG NULL PATH_MAX RAND_MAX "
    "SEEK_CUR SEEK_DATA SEEK_END SEEK_HOLE SEEK_SET SIZE_MAX SNAN TIME_UTC TMP_MAX UINT_MAX WEOF errno "
    "math_errhandling";

bool is_among(std::string_view name, std::string_view names) {
  return std::ranges::count(split(names, ' '), name) != 0;
}

}  // namespace

std::string objection_to(std::string_view name) {
  if (is_among(name, cpp_keywords)) return quote(name) + " is a C++ keyword: choose another name";
  if (is_among(name, standard_macros)) return quote(name) + " is a macro of the C++ library: choose another name";
  if (name.starts_with("tickhall_")) return "names that start with tickhall_ are taken: choose another";
  return {};
}

}  // namespace tickhall::detail
