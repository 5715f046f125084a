#pragma once

#include "delta/actions.h"

namespace logsmelt::delta {

// A table as of one version of its log.
struct TableState {
  int64_t version = -1;  // -1 if there is no table
  Protocol protocol{};
  Metadata metadata{};
  std::map<std::string, AddFile> files{};       // by decoded path
  std::map<std::string, RemoveFile> removed{};  // the same. Readers of earlier versions may still need these
  std::map<std::string, Transaction> transactions{};

  [[nodiscard]] bool exists() const { return version >= 0; }
  // 0 if that program has stored none.
  [[nodiscard]] int64_t transaction(const std::string& app) const;

  void apply(Action action);
};

}  // namespace logsmelt::delta
