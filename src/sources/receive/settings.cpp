#include "sources/receive/settings.h"

#include "engine/parse/address_list.h"
#include "sources/file/path_labels.h"
#include "sources/receive/source.h"

namespace logsmelt::sources {

ReceiveSettings ReceiveSettings::compile(const config::Setting& settings) {
  const config::Section section(settings.find("receive"),
                                {"spool", "max_body", "max_backlog", "timeout", "keys_for", "max_keys",
                                 "max_rate", "max_message", "syslog_allow"});
  ReceiveSettings receive;
  receive.max_body = uint64_t{32} << 20;  // Vector's batches hold 10 MB before they are encoded
  receive.max_rate = 0;
  receive.read(section, uint64_t{256} << 20);
  if (const config::Setting* size = section.find("max_message")) {
    receive.max_message = size->size(1024, uint64_t{4} << 20);
  }
  if (!section.list("syslog_allow").empty()) {
    receive.syslog_allow = engine::parse::read_address_list(section.list("syslog_allow")).addresses;
  }
  return receive;
}

void require_receivable(const config::Setting& settings, const runtime::RunSettings& run) {
  refuse_path_labels(settings, "a line that is received");
  if (!run.lake) {
    settings.find("run")->find("lake")->refuse(
        "the receiver needs a lake", "set `lake = true` under [run]; the rows can go to sinks as well");
  }
}

void validate_receive(const runtime::Config& config) {
  ReceiveSettings::compile(config.settings);
}

}  // namespace logsmelt::sources
