#pragma once

namespace logsmelt {

[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] auto run_with_avx2(auto& loops) {
  return loops();
}

// Calls `loops`, which the compiler builds twice: for every x86-64 CPU, and for those with AVX2. It suits
// plain loops over arrays. Everything that they call is inlined, so keep them small.
auto vectorized(auto loops) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? run_with_avx2(loops) : loops();
}

}  // namespace logsmelt
