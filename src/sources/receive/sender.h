#pragma once

#include <string>
#include <string_view>

#include "config/setting.h"
#include "lake/entries.h"
#include "sources/http/upload.h"

// The sender of some lines is stored through a label whose value is "{sender}", so every table has it.
namespace logsmelt::sources {

bool is_sender_name(std::string_view name);

// The pipeline file, with the label `sender` unless it has a label for that purpose or of that name.
config::Setting with_sender_label(config::Setting settings);
lake::Labels labels_of_sender(lake::Labels labels, std::string_view sender);

// A record of the receiver's spool.
struct SentLines {
  std::string_view sender;
  std::string_view lines;  // each ends with a newline

  static SentLines from(std::string_view record);
  // `lines` may lack its last newline here.
  [[nodiscard]] Upload as_upload() const;
};

}  // namespace logsmelt::sources
