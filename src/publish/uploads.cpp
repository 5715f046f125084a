#include "publish/uploads.h"

#include <fmt/format.h>

#include <future>

#include "core/error.h"
#include "lake/file_contents.h"

namespace logsmelt::publish {
namespace {

Error damaged_file(const lake::DataFile& file, std::string_view damage) {
  return failure(fmt::format("{} is damaged: {}", file.relative_path().string(), damage))
      .hint("run `logsmelt repair`");
}

}  // namespace

void Uploads::add(const Path& path, const lake::DataFile& file, const PublishedFile& as) {
  if (!staging_) staging_.emplace(lake_);
  if (!path_exists(path)) throw damaged_file(file, "it is missing");
  const Path link = staging_->path_of(staging_->new_name());
  std::error_code error;
  create_hard_link(path, link, error);
  if (error) lake::copy_and_sync(path, link);
  uploads_.push_back({.link = link, .file = file, .path = as.action.path});
}

void Uploads::send(const store::StorePath& folder) const {
  constexpr size_t kAtOnce = 4;
  std::atomic<size_t> next = 0;
  const auto send_some = [&] {
    try {
      for (size_t index = next++; index < uploads_.size(); index = next++) {
        const auto& [link, file, path] = uploads_[index];
        if (const std::string damage = lake::damage_of(link, file); !damage.empty()) {
          throw damaged_file(file, damage);
        }
        folder.store->upload(folder.key + path, link);
      }
    } catch (...) {
      next = uploads_.size();
      throw;
    }
  };
  std::vector<std::future<void>> senders(std::min(kAtOnce, uploads_.size()));
  for (auto& sender : senders) sender = std::async(std::launch::async, send_some);
  for (auto& sender : senders) sender.get();
}

}  // namespace logsmelt::publish
