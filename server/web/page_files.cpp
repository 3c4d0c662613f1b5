#include "web/page_files.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view front_page = "index.html";

/// index.html repeats it, for a static host.
constexpr const char* page_policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; font-src 'self'; "
    "img-src 'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'";

struct PageFileKind {
  std::string_view extension;
  const char* type;
  /// Its name holds its hash, so it never changes.
  bool lasting = true;
};

constexpr auto page_file_kinds = std::to_array<PageFileKind>({
    {".html", "text/html; charset=utf-8", false},
    {".txt", "text/plain; charset=utf-8", false},
    {".tickhall", "application/octet-stream", false},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".ttf", "font/ttf"},
    {".wasm", "application/wasm"},
});

bool is_plain_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(std::filesystem::symlink_status(path, ignored));
}

bool is_plain_name(std::string_view name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_.";
  const std::string lower = to_lower(name);
  return lower.size() <= 128 && lower.find_first_not_of(allowed) == std::string::npos && !lower.starts_with('.') &&
         !is_device_name(lower.substr(0, lower.find('.')));
}

bool accepts_encoding(const HttpRequest& request, std::string_view encoding) {
  return std::ranges::any_of(split(request.header("accept-encoding"), ','), [&](std::string_view entry) {
    const std::size_t weight = entry.find("q=");
    const bool refused =
        weight != std::string_view::npos && entry.find_first_of("123456789", weight) == std::string_view::npos;
    return !refused && equal_ignoring_case(trim(entry.substr(0, entry.find(';'))), encoding);
  });
}

}  // namespace

Result<std::filesystem::path> find_page_folder(const std::filesystem::path& chosen) {
  if (!chosen.empty()) {
    if (is_plain_file(chosen / front_page)) return chosen;
    return Error{fmt::format("--web-files: there is no {} in {}", front_page, quote(chosen.generic_string()))};
  }
  const std::filesystem::path programs = program_path().parent_path();
  const std::filesystem::path installed = programs.parent_path() / "share/tickhall/web";
  for (const std::filesystem::path& folder : {programs / "tickhall-web", installed}) {
    if (is_plain_file(folder / front_page)) return folder;
  }
  return Error{
      fmt::format("--web needs the browser client, which is not in {}; build it with Tickhall's ./dev web, "
                  "or name its folder with --web-files",
                  quote(installed.generic_string()))};
}

HttpResponse serve_page_file(const std::filesystem::path& folder, const HttpRequest& request) {
  const std::string name = request.path.size() <= 1 ? std::string(front_page) : request.path.substr(1);
  const auto kind =
      std::ranges::find_if(page_file_kinds, [&](const auto& one) { return name.ends_with(one.extension); });
  if (kind == page_file_kinds.end() || !is_plain_name(name) || !is_plain_file(folder / name))
    return plain_answer(404, "there is no such file");

  HttpResponse response{
      .content_type = kind->type,
      .file = folder / name,
      .headers = {{"Cache-Control", kind->lasting ? "public, max-age=31536000, immutable" : "no-cache"},
                  {"Content-Security-Policy", page_policy},
                  {"Referrer-Policy", "no-referrer"},
                  {"Vary", "Accept-Encoding"}}};
  for (const auto& [encoding, suffix] : {std::pair{"br", ".br"}, std::pair{"gzip", ".gz"}}) {
    if (!accepts_encoding(request, encoding) || !is_plain_file(folder / (name + suffix))) continue;
    response.file += suffix;
    response.headers["Content-Encoding"] = encoding;
    break;
  }
  return response;
}

}  // namespace tickhall::detail
