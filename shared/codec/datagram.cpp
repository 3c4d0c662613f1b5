#include "codec/datagram.hpp"

#include <cstring>

#include "wire/snapshot_generated.h"

namespace tickhall::detail::codec {

struct DatagramWriter::Builder : flatbuffers::FlatBufferBuilder {
  Builder() : flatbuffers::FlatBufferBuilder(max_datagram_bytes) {}
};

DatagramWriter::DatagramWriter() : builder_(std::make_unique<Builder>()) {}
DatagramWriter::~DatagramWriter() = default;

ByteView DatagramWriter::write(const Datagram& datagram) {
  Builder& builder = *builder_;
  builder.Clear();
  const auto body = builder.CreateVector(datagram.body.data(), datagram.body.size());
  const wire::Stamp stamp(datagram.tick.value, datagram.sequence);
  builder.Finish(wire::CreateSnapshot(builder, body, &stamp, datagram.part, datagram.parts));
  // The body comes last, and nothing refers to the padding after it.
  return {builder.GetBufferPointer(), builder.GetSize() - (0 - datagram.body.size()) % 4};
}

Result<Datagram> DatagramReader::read(ByteView bytes) {
  if (bytes.empty() || bytes.size() > max_datagram_bytes) return Error{"a snapshot is empty or too long"};
  aligned_.resize(max_datagram_bytes / sizeof(std::uint64_t));
  std::memcpy(aligned_.data(), bytes.data(), bytes.size());
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(aligned_.data()), bytes.size());
  if (!wire::VerifySnapshotBuffer(verifier)) return Error{"a snapshot is not a valid FlatBuffer"};
  const wire::Snapshot& table = *wire::GetSnapshot(aligned_.data());
  if (table.part() >= table.parts() || table.parts() > max_parts) return Error{"a snapshot's part is out of range"};
  return Datagram{Tick{table.stamp()->tick()}, table.stamp()->sequence(), table.part(), table.parts(),
                  ByteView(table.body()->data(), table.body()->size())};
}

}  // namespace tickhall::detail::codec
