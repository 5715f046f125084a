#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace logsmelt {

using Path = std::filesystem::path;

// An open descriptor. Every failure throws an Error that names the file.
class File {
 public:
  // `flags` and `mode` are those of open(2).
  File(const Path& path, int flags, mode_t mode = 0666);
  static File standard_input();
  static File standard_output();

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] struct stat status() const;

  // Returns the size of one read(2), or 0 at the end of the file.
  size_t read_some(std::span<char> into);
  // Reads fewer bytes than requested only at the end of the file.
  [[nodiscard]] size_t read_at(uint64_t offset, std::span<char> into) const;
  void write(std::string_view bytes);
  void sync();

 private:
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

  int descriptor_;
  std::string name_;
};

// Reads a small configuration file and removes its byte-order mark. Throws a clear error for UTF-16.
std::string read_text_file(const Path& path);
// Replaces the file atomically: readers see either the old file or the new one.
void replace_file(const Path& path, std::string_view bytes);
void replace_file(const Path& path, const std::function<void(File&)>& write);
// These two wrap std::filesystem and throw Error on failure.
bool path_exists(const Path& path);
Path real_path(const Path& path);
// Whether `path` is `folder` or lies below it, once links are followed. Neither has to exist.
bool is_within(const Path& path, const Path& folder);
// TMPDIR, else /tmp.
Path temporary_folder();
void make_directories(const Path& path);
// The entries are not sorted.
std::vector<Path> list_folder(const Path& folder, std::error_code& error);
// Expands `pattern` as a shell would. The result is sorted.
std::vector<Path> expand_glob(const Path& pattern);

// Throws if `head`, the first bytes of `name`, are those of a UTF-16 file.
void refuse_utf16(std::string_view head, std::string_view name);

}  // namespace logsmelt
