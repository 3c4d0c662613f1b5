#include "storage/tape.hpp"

#include "base/parse.hpp"
#include "schema/descriptor_codec.hpp"

namespace tickhall::detail {

Tape::Tape(std::filesystem::path path, Simulation& simulation, std::string room, const Frame& frame)
    : path_(std::move(path)),
      simulation_(simulation),
      digests_(simulation.world()),
      file_(std::fopen(path_.string().c_str(), "wb")),
      status_(file_ ? Status() : file_error("write", path_)) {
  std::vector<SharedParcel> parcels;
  RecordingHeader header = describe_recording(simulation, std::move(room),
                                              encode_descriptors(frame.schema().descriptors()), digests_, parcels);
  header.build = this_build();
  if (status_)
    status_ = assign(RecordingWriter::create(header, simulation.tick(), simulation.save(), parcels), writer_);
  add({}, frame);
}

void Tape::add(const TickInput& input, Frame frame) {
  last_ = simulation_.tick();
  if (frames_.empty()) run_.first = last_;
  run_.add(input, simulation_.hash(), digests_.take());
  frames_.push_back(std::move(frame));
  if (std::ssize(frames_) * 2 >= simulation_.settings().tick_rate) flush();
}

void Tape::flush() {
  if (status_ && !frames_.empty()) status_ = writer_->append(std::move(run_), frames_);
  run_ = {};
  frames_.clear();
  write();
}

void Tape::write() {
  const Bytes chunks = status_ ? writer_->take() : Bytes();
  if (!chunks.empty() && std::fwrite(chunks.data(), 1, chunks.size(), file_.get()) != chunks.size())
    status_ = file_error("write", path_);
}

Status Tape::close(std::string failure, const TickInput& input) {
  flush();
  TickRun failed_tick{.first = last_ + 1};
  if (!failure.empty()) failed_tick.add(input, 0);
  if (status_) status_ = writer_->close(std::move(failure), std::move(failed_tick));
  write();
  return status_ && std::fflush(file_.get()) != 0 ? file_error("write", path_) : status_;
}

}  // namespace tickhall::detail
