#include "store/local.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "core/error.h"
#include "store/folders.h"

namespace logsmelt::store {
namespace {

Path path_of(std::string_view key) {
  return fmt::format("/{}", key);
}

Object object_from(std::string key, const struct stat& status) {
  return {.key = std::move(key),
          .size = static_cast<uint64_t>(status.st_size),
          .version = fmt::format("{}.{}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec),
          .modified = (status.st_mtim.tv_sec * 1000) + (status.st_mtim.tv_nsec / 1'000'000)};
}

std::vector<FolderEntry> read_local_folder(const std::string& folder) {
  std::error_code error;
  std::vector<FolderEntry> entries;
  for (const Path& path : list_folder(path_of(folder), error)) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) continue;  // another writer has removed it
    entries.push_back({.object = object_from(path.filename(), status), .is_folder = S_ISDIR(status.st_mode)});
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw failure(fmt::format("cannot list /{}: {}", folder, error.message()));
  }
  return entries;
}

void sync_local_folder(const Path& folder) {
  File(folder, O_RDONLY | O_DIRECTORY).sync();
}

void make_durable_folder(const Path& folder) {
  if (path_exists(folder)) return;
  make_durable_folder(folder.parent_path());
  make_directories(folder);
  sync_local_folder(folder.parent_path());
}

class LocalStore final : public ObjectStore {
 public:
  [[nodiscard]] std::string url(std::string_view key) const override {
    return fmt::format("file:///{}", key);
  }

  void list(const std::string& prefix, const std::string& after, const Visitor& visit) override {
    list_by_folder(prefix, after, read_local_folder, visit);
  }

  std::optional<std::string> read(const Object& object, uint64_t offset, size_t length) override {
    const auto file = open_existing(object.key);
    if (!file || object_from({}, file->status()).version != object.version) return std::nullopt;
    return read_range(*file, offset, length);
  }

  std::optional<std::string> get(const std::string& key) override {
    return open_existing(key).transform(
        [](const File& file) { return read_range(file, 0, static_cast<size_t>(file.status().st_size)); });
  }

  void put(const std::string& key, std::string_view bytes) override {
    create(key, ::rename, [&](File& file) { file.write(bytes); });
  }

  void upload(const std::string& key, const Path& file) override {
    create(key, ::rename, [&](File& copy) {
      File original(file, O_RDONLY);
      std::string block(size_t{1} << 20, '\0');
      while (const size_t size = original.read_some(block)) copy.write({block.data(), size});
    });
  }

  bool put_if_absent(const std::string& key, std::string_view bytes) override {
    return create(key, ::link, [&](File& file) { file.write(bytes); });
  }

  void remove(const std::string& key) override {
    if (unlink(path_of(key).c_str()) != 0 && errno != ENOENT) throw system_failure("remove", url(key));
  }

 private:
  static std::optional<File> open_existing(const std::string& key) {
    try {
      return File(path_of(key), O_RDONLY);
    } catch (const Error&) {
      if (path_exists(path_of(key))) throw;
      return std::nullopt;
    }
  }

  static std::string read_range(const File& file, uint64_t offset, size_t length) {
    std::string bytes(length, '\0');
    bytes.resize(file.read_at(offset, bytes));
    return bytes;
  }

  // Writes under a temporary name, and then calls `name` with both names. False if the key was taken.
  bool create(const std::string& key, int (*name)(const char*, const char*),
              const std::function<void(File&)>& write) {
    const Path path = path_of(key);
    make_durable_folder(path.parent_path());
    const std::string temporary = temporary_key(key);
    bool is_named = false;
    try {
      File file(path_of(temporary), O_WRONLY | O_CREAT | O_EXCL);
      write(file);
      file.sync();
      is_named = name(path_of(temporary).c_str(), path.c_str()) == 0;
      if (!is_named && errno != EEXIST) throw system_failure("write", url(key));
    } catch (const Error&) {
      unlink(path_of(temporary).c_str());
      throw;
    }
    remove(temporary);
    sync_local_folder(path.parent_path());
    return is_named;
  }
};

}  // namespace

std::shared_ptr<ObjectStore> open_local() {
  return std::make_shared<LocalStore>();
}

}  // namespace logsmelt::store
