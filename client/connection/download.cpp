#include "connection/download.hpp"

#include "schema/descriptor_codec.hpp"

namespace tickhall::detail {

Download::Download(const Welcome& welcome)
    : descriptors_size_(welcome.descriptors_size),
      size_(descriptors_size_ + welcome.assets_size),
      hash_(welcome.content_hash) {}

Status Download::add(ByteView piece) {
  if (piece.size() > size_ - bytes_.size()) return Error{"there is more content than the welcome announced"};
  bytes_.insert(bytes_.end(), piece.begin(), piece.end());
  return {};
}

std::optional<Progress> Download::take_progress() {
  if (bytes_.size() - confirmed_ < content_progress_step) return std::nullopt;
  confirmed_ = bytes_.size();
  return Progress{static_cast<std::uint32_t>(confirmed_)};
}

Result<MatchContent> Download::finish() && {
  if (digest_of(bytes_) != hash_) return Error{"the content does not match its hash"};
  auto descriptors = decode_descriptors(ByteView(bytes_).first(descriptors_size_));
  if (!descriptors) return descriptors.error();
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(descriptors_size_));
  std::vector<Descriptor> replicated;
  std::vector<Descriptor> commands;
  for (Descriptor& one : *descriptors) (one.duty == Duty::command ? commands : replicated).push_back(std::move(one));
  return MatchContent{hash_, FrameSchema::adopt(std::move(replicated)), std::move(bytes_), std::move(commands)};
}

}  // namespace tickhall::detail
