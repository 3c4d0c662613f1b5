// Reads a tampered save. What loads must hash, save and load again.
#include "fuzz/chunk_fuzzing.hpp"
#include "game/simulation.hpp"
#include "games/balls/balls.hpp"
#include "recording/save_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall;
  static const test::ChunkMutator mutator("tests/golden/save-1.save");
  static const test::ScratchFolder folder;
  FuzzedDataProvider input(data, size);
  mutator.write(input, folder / "file");
  detail::ChunkFile file = *detail::ChunkFile::open(folder / "file");
  const Result<detail::SaveFile> save = detail::read_save(file);
  if (!save) return 0;
  const auto simulation = *detail::Simulation::create(balls::definition, {});
  if (!simulation->load(save->checkpoint)) return 0;
  const auto copy = *detail::Simulation::create(balls::definition, {});
  detail::invariant(copy->load(simulation->save()) && copy->hash() == simulation->hash(),
                    "a loaded world saves exactly");
  return 0;
}
