#include "parcels/parcel_cache.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

class FolderCache final : public ParcelCache {
 public:
  FolderCache(fs::path folder, std::uint64_t cap) : folder_(std::move(folder)), cap_(cap) {}

  std::optional<Bytes> find(const CatalogueEntry& entry) override {
    const fs::path file = parcel_file(folder_, entry.hash);
    Result<Bytes> bytes = read_file(file, entry.size);
    if (!bytes) return Bytes();
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored_);
    return *std::move(bytes);
  }

  void keep(const Parcel& parcel) override {
    const std::uint64_t size = parcel.bytes.size();
    if (size > cap_) return;
    if (!used_) used_ = shrink_to(cap_);
    // A tenth more, or a full cache would be listed again for each parcel.
    if (*used_ + size > cap_) used_ = shrink_to(cap_ - size - std::min(cap_ - size, cap_ / 10));
    fs::create_directories(folder_, ignored_);
    // A file that is left half written fails its hash.
    if (write_file(parcel_file(folder_, parcel.hash), parcel.bytes)) *used_ += size;
  }

 private:
  /// Returns what is left.
  std::uint64_t shrink_to(std::uint64_t most) {
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    for (fs::path& file : list_files(folder_, ".parcel")) {
      if (is_parcel_file(file)) files.emplace_back(fs::last_write_time(file, ignored_), std::move(file));
    }
    std::ranges::sort(files, std::greater{});
    std::uint64_t kept = 0;
    bool full = false;
    for (const auto& [used, file] : files) {
      const std::uint64_t size = fs::file_size(file, ignored_);
      if (ignored_) continue;
      full = full || size > most - kept;
      full ? void(fs::remove(file, ignored_)) : void(kept += size);
    }
    return kept;
  }

  fs::path folder_;
  std::uint64_t cap_;
  std::optional<std::uint64_t> used_;
  std::error_code ignored_;
};

}  // namespace

fs::path parcel_file(const fs::path& folder, const Digest& hash) { return folder / (hex_of(hash) + ".parcel"); }

std::shared_ptr<ParcelCache> make_folder_cache(fs::path folder, std::uint64_t cap) {
  return std::make_shared<FolderCache>(std::move(folder), cap);
}

}  // namespace tickhall::detail
