// The files of the browser client: finding their folder, and answering for them.
#pragma once

#include "http/http.hpp"

namespace tickhall::detail {

/// `chosen`, or else tickhall-web/ beside the program, or ../share/tickhall/web/ from there.
Result<std::filesystem::path> find_page_folder(const std::filesystem::path& chosen);

/// Nothing is served but a regular file that lies directly in `folder`, with a plain name and a known extension.
HttpResponse serve_page_file(const std::filesystem::path& folder, const HttpRequest& request);

}  // namespace tickhall::detail
