#include "io/temporary_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/error.h"
#include "core/random_id.h"

namespace logsmelt::io {

File make_unlinked_file() {
  const Path path = temporary_folder() / ("logsmelt-spill-" + random_id(16));
  File file(path, O_RDWR | O_CREAT | O_EXCL, 0600);
  if (unlink(path.c_str()) != 0) throw system_failure("remove", path.string());
  return file;
}

}  // namespace logsmelt::io
