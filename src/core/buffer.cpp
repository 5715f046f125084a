#include "core/buffer.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace logsmelt {
namespace {

constexpr size_t kPage = 4096;
// On AMD's processors, the kernel takes four times as long to read a file into the address that malloc()
// gives a large block, which is 16 bytes into a page.
constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

size_t round_up(size_t bytes) {
  return (bytes + kHugePage - 1) & ~(kHugePage - 1);
}

// The byte before the block says how far it was moved. glibc's own aligned blocks fragment the heap.
void* allocate_aligned(size_t bytes) {
  auto* start = static_cast<uint8_t*>(::operator new(bytes + kCacheLine));
  const size_t moved = kCacheLine - (reinterpret_cast<uintptr_t>(start) % kCacheLine);
  start[moved - 1] = static_cast<uint8_t>(moved);
  return start + moved;
}

void free_aligned(uint8_t* block) {
  ::operator delete(block - block[-1]);
}

}  // namespace

void* allocate_buffer(size_t bytes) {
  if (bytes < kPage) return ::operator new(bytes);
  if (bytes < kHugePage) return allocate_aligned(bytes);
  // Map one extra page, then unmap what lies outside the aligned range.
  const size_t size = round_up(bytes);
  void* mapped = mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const size_t lead = round_up(reinterpret_cast<uintptr_t>(mapped)) - reinterpret_cast<uintptr_t>(mapped);
  char* aligned = static_cast<char*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(aligned + size, kHugePage - lead);
  madvise(aligned, size, MADV_HUGEPAGE);
  return aligned;
}

void free_buffer(void* memory, size_t bytes) noexcept {
  if (bytes < kPage) {
    ::operator delete(memory);
  } else if (bytes < kHugePage) {
    free_aligned(static_cast<uint8_t*>(memory));
  } else {
    munmap(memory, round_up(bytes));
  }
}

}  // namespace logsmelt
