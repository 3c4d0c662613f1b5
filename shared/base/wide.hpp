// Runs a loop with the widest vector instructions that this processor has. The source is the same, so the bits are.
#pragma once

namespace tickhall::detail {

/// True where the processor has AVX2 and BMI2. Tests and benchmarks clear it to run the portable code.
extern bool use_wide_instructions;

#if defined(__x86_64__) && defined(__GNUC__)

template <class Work>
[[gnu::target("avx2,bmi,bmi2,lzcnt,popcnt"), gnu::flatten]] auto run_with_avx2(const Work& work) {
  // The compiler must assume that any store may change the caller's closure, which would keep loops scalar.
  const Work local = work;
  return local();
}

template <class Work>
auto run_wide(const Work& work) {
  return use_wide_instructions ? run_with_avx2(work) : work();
}

#else

template <class Work>
auto run_wide(const Work& work) {
  return work();
}

#endif

}  // namespace tickhall::detail
