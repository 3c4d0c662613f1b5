#include "web/page_cache.hpp"

namespace tickhall::detail {
namespace {

class PageCache final : public ParcelCache {
 public:
  explicit PageCache(emscripten::val store) : store_(std::move(store)) {}

  std::optional<Bytes> find(const CatalogueEntry& entry) override {
    const auto found = store_.call<emscripten::val>("find", hex_of(entry.hash));
    if (found.isUndefined()) return std::nullopt;
    return found.isNull() ? Bytes() : emscripten::convertJSArrayToNumberVector<std::uint8_t>(found);
  }

  void keep(const Parcel& parcel) override {
    const emscripten::val view(emscripten::typed_memory_view(parcel.bytes.size(), parcel.bytes.data()));
    store_.call<void>("keep", hex_of(parcel.hash), view.call<emscripten::val>("slice"));
  }

 private:
  emscripten::val store_;
};

}  // namespace

std::shared_ptr<ParcelCache> make_page_cache(const emscripten::val& store) {
  return std::make_shared<PageCache>(store);
}

}  // namespace tickhall::detail
