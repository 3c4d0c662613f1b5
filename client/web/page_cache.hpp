// The client's cache of parcels in a page, which keeps them in the browser's database.
#pragma once

#include <emscripten/val.h>

#include "parcels/parcel_cache.hpp"

namespace tickhall::detail {

/// `store` is a ParcelStore of page/engine.d.ts.
std::shared_ptr<ParcelCache> make_page_cache(const emscripten::val& store);

}  // namespace tickhall::detail
