#include "io/mapping.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>

#include "core/error.h"
#include "io/temporary_file.h"

namespace logsmelt::io {

Mapping::Mapping(const File& file) : size_(static_cast<size_t>(file.status().st_size)) {
  map(PROT_READ, MAP_SHARED, &file);
}

Mapping::Mapping(size_t size, size_t memory) : size_(size) {
  if (size <= memory) {
    map(PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, nullptr);
    madvise(memory_.get(), size, MADV_HUGEPAGE);
    return;
  }
  const File file = make_unlinked_file();
  // Otherwise a full disk would end the process with SIGBUS.
  errno = posix_fallocate(file.descriptor(), 0, static_cast<off_t>(size));
  if (errno != 0) throw system_failure("write", file.name());
  map(PROT_READ | PROT_WRITE, MAP_SHARED, &file);
}

void Mapping::map(int protection, int flags, const File* file) {
  if (size_ == 0) return;
  void* memory = mmap(nullptr, size_, protection, flags, file == nullptr ? -1 : file->descriptor(), 0);
  if (memory == MAP_FAILED) throw system_failure("map", file == nullptr ? "memory" : file->name());
  memory_ = {memory, [size = size_](void* mapped) { munmap(mapped, size); }};
}

}  // namespace logsmelt::io
