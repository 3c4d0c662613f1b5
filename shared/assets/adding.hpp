// What each of Assets' add_ functions does with a failure, and with what it has made.
#pragma once

#include "assets/pack.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::detail {

/// Larger than the blob's limit, because a sound shrinks when its channels are mixed.
inline constexpr std::size_t max_asset_file_bytes = std::size_t{128} << 20;

[[noreturn]] inline void refuse_asset(std::string_view name, const std::string& cause) {
  throw UsageError("asset " + quote(name) + ": " + cause);
}

template <class T>
T or_refuse_asset(std::string_view name, Result<T> result) {
  if (!result) refuse_asset(name, result.error().message);
  return *std::move(result);
}

inline AssetId keep_asset(AssetPack& pack, std::string_view name, decltype(Asset::content) content) {
  if (const Status added = pack.add({std::string(name), std::move(content)}); !added) {
    throw UsageError(added.error().message);
  }
  return AssetId(name);
}

}  // namespace tickhall::detail
