#pragma once

#include "lake/staging.h"
#include "publish/published_file.h"
#include "store/open.h"

namespace logsmelt::publish {

// Files on their way to a table's folder. They are linked into a staging folder, so that the lake can merge
// and prune during the upload.
class Uploads {
 public:
  explicit Uploads(lake::Lake& lake) : lake_(lake) {}

  // The file must stay in place only during this call.
  void add(const Path& path, const lake::DataFile& file, const PublishedFile& as);
  // Sends several at a time. Throws for a damaged file.
  void send(const store::StorePath& folder) const;

 private:
  struct Upload {
    Path link;
    lake::DataFile file;
    std::string path;
  };

  lake::Lake& lake_;
  std::optional<lake::Staging> staging_;
  std::vector<Upload> uploads_;
};

}  // namespace logsmelt::publish
