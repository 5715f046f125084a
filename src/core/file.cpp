#include "core/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <glob.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

#include "core/environment.h"
#include "core/error.h"
#include "core/text.h"

namespace logsmelt {
namespace {

size_t checked_call(std::string_view action, const std::string& name, auto system_call) {
  while (true) {
    const auto result = system_call();
    if (result >= 0) return static_cast<size_t>(result);
    if (errno != EINTR) throw system_failure(action, name);
  }
}

}  // namespace

File::File(const Path& path, int flags, mode_t mode) : descriptor_(-1), name_(path) {
  descriptor_ = static_cast<int>(checked_call((flags & O_CREAT) != 0 ? "create" : "open", name_,
                                              [&] { return open(path.c_str(), flags | O_CLOEXEC, mode); }));
}

File File::standard_input() {
  return {fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "standard input"};
}

File File::standard_output() {
  return {fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "standard output"};
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

struct stat File::status() const {
  struct stat status{};
  checked_call("examine", name_, [&] { return fstat(descriptor_, &status); });
  return status;
}

size_t File::read_some(std::span<char> into) {
  return checked_call("read", name_, [&] { return ::read(descriptor_, into.data(), into.size()); });
}

size_t File::read_at(uint64_t offset, std::span<char> into) const {
  size_t done = 0;
  while (done < into.size()) {
    const size_t count = checked_call("read", name_, [&] {
      return pread(descriptor_, &into[done], into.size() - done, static_cast<off_t>(offset + done));
    });
    if (count == 0) break;
    done += count;
  }
  return done;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        checked_call("write", name_, [&] { return ::write(descriptor_, bytes.data(), bytes.size()); }));
  }
}

void File::sync() {
  checked_call("sync", name_, [&] { return fsync(descriptor_); });
}

void refuse_utf16(std::string_view head, std::string_view name) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    throw failure(fmt::format("{} is saved as UTF-16", name))
        .hint("save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`");
  }
}

std::string read_text_file(const Path& path) {
  constexpr size_t kMaxSize = size_t{16} << 20;
  try {
    File file(path, O_RDONLY);
    std::string text;
    std::array<char, 16384> chunk{};
    while (const size_t count = file.read_some(chunk)) {
      text.append(chunk.data(), count);
      if (text.size() > kMaxSize) {
        throw failure(fmt::format("{} is over {}", file.name(), format_size(kMaxSize)));
      }
    }
    refuse_utf16(text, file.name());
    return std::string(without_prefix(text, kByteOrderMark));
  } catch (const Error& error) {
    throw error.as(Error::Kind::usage);  // such files are all configuration
  }
}

void replace_file(const Path& path, std::string_view bytes) {
  replace_file(path, [&](File& file) { file.write(bytes); });
}

void replace_file(const Path& path, const std::function<void(File&)>& write) {
  // Check first, so that the error for a missing folder names the requested file and not the temporary one.
  checked_call("create", path, [&] { return access((path.parent_path() / ".").c_str(), W_OK); });
  const Path temporary = fmt::format("{}.{}.tmp", path.string(), getpid());
  try {
    File file(temporary, O_WRONLY | O_CREAT | O_TRUNC);
    write(file);
    file.sync();
    checked_call("replace", path, [&] { return rename(temporary.c_str(), path.c_str()); });
  } catch (const Error&) {
    unlink(temporary.c_str());
    throw;
  }
}

bool path_exists(const Path& path) {
  std::error_code error;
  const bool found = std::filesystem::exists(path, error);
  if (error) throw failure(fmt::format("cannot examine {}: {}", path.string(), error.message()));
  return found;
}

Path real_path(const Path& path) {
  std::error_code error;
  Path real = std::filesystem::absolute(path, error);
  if (!error) real = std::filesystem::weakly_canonical(real, error);
  if (error) throw failure(fmt::format("cannot examine {}: {}", path.string(), error.message()));
  return real;
}

bool is_within(const Path& path, const Path& folder) {
  return *real_path(path).lexically_relative(real_path(folder)).begin() != "..";
}

Path temporary_folder() {
  const std::string folder = environment("TMPDIR");
  return folder.empty() ? "/tmp" : folder;
}

void make_directories(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw failure(fmt::format("cannot create {}: {}", path.string(), error.message()));
}

std::vector<Path> list_folder(const Path& folder, std::error_code& error) {
  std::vector<Path> entries;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  return entries;
}

std::vector<Path> expand_glob(const Path& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);  // NOLINT(concurrency-mt-unsafe): only with GLOB_TILDE
  std::vector<Path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

}  // namespace logsmelt
