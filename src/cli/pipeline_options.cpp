#include "cli/pipeline_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/section.h"
#include "core/text.h"
#include "engine/presets.h"
#include "runtime/rules/store.h"

namespace logsmelt::cli {
namespace {

// A flag that overrides one key of the pipeline file.
struct Override {
  const char* flag;
  const char* value;
  const char* key;
  const char* help;
  bool repeatable = false;
};

// NOLINTBEGIN(modernize-use-designated-initializers): it reads as a table
constexpr std::array kOverrides{
    Override{"--log-format", "NAME|STRING", "input.formats",
             "A name such as combined, main, caddy or w3c, one from --nginx-conf, or an nginx or Apache "
             "format. Repeatable: the first that matches a line is used. Default: chosen from a sample",
             true},
    Override{"--nginx-conf", "FILE", "input.nginx_conf",
             "Take the log formats from this nginx configuration"},
    Override{"--escape", "default|json|none", "input.escape",
             "The format's escape= mode; default also reads Apache's"},
    Override{"--input-tz", "ZONE", "input.tz", "The time zone for logged times that have none"},
    Override{"--trusted-proxy", "CIDR|NAME|@FILE", "input.trusted_proxies",
             "Trust the client addresses that these proxies forward. NAME is a CDN, such as cloudflare, or "
             "private. Repeatable",
             true},
    Override{"--real-ip-header", "NAME", "input.real_ip_header",
             "The header with the client's address. Default: X-Forwarded-For"},
    Override{"--max-record-size", "SIZE", "input.max_record_size", "A longer line is a reject. Default: 1MB"},
    Override{"--geo", "FILE|builtin", "locate.libraries",
             "IP library, in place of the built-in one. Repeatable: the first that has a field is used",
             true},
    Override{"--lang", "en|zh-CN", "locate.lang", "Language of place names, where a library has a choice"},
    Override{"--encoding", "NAME", "locate.encoding",
             "The encoding of text IP libraries, such as gbk. Default: UTF-8"},
    Override{"--mask", "MODE", "mask.mode", "hmac (default), md5, redact, partial or off"},
    Override{"--mask-key-file", "FILE", "mask.key_file",
             "The key for hmac. Default: LOGSMELT_MASK_KEY, else ~/.config/logsmelt/mask.key"},
    Override{"--ipv4-prefix", "BITS", "mask.ipv4_prefix",
             "Keep only this much of clients' IPv4 addresses, such as 24"},
    Override{"--ipv6-prefix", "BITS", "mask.ipv6_prefix", "The same for IPv6, such as 48"},
    Override{"--spider-keyword", "TEXT", "classic.spider_keywords",
             "User agent text that means a spider in the classic count. Repeatable. Default: spider, taishan",
             true},
    Override{"--tz", "ZONE", "run.tz",
             "The time zone that defines days. Default: the lake's zone, else the machine's"},
    Override{"--parquet", "standard|hive2", "run.parquet",
             "The files of a new lake. hive2 is for Hive 2 and 3: INT96 times, and Snappy"},
    Override{"--redis", "URL", "run.redis",
             "For rule flags and the classic keys, as in redis://127.0.0.1:6379"},
    Override{"--threads", "N", "run.threads", "Default: every core"},
    Override{"--memory", "SIZE", "run.memory",
             "Default: 128MB a thread and at least 512MB, up to a quarter of the machine's"},
};
// Only some commands take these flags. A flag without a value sets its key to false.
constexpr std::array kCommandOverrides{
    Override{"--interval", "TIME", "run.interval",
             "How soon what arrives can be queried. Default: 2s, but 30s or more for a bucket"},
    Override{"--no-detect", "", "detect.enabled", "Leave crawler detection for a later run"},
    Override{"--no-merge", "", "run.merge", "Leave small files for `logsmelt compact`"},
    Override{"--no-lake", "", "run.lake", "Send the rows only to the sinks"},
    Override{"--brokers", "HOST:PORT,...", "kafka.brokers",
             "Where the pipeline's sinks are. Default: those of the input"},
    Override{"--group", "NAME", "kafka.group",
             "The consumer group. Default: logsmelt-TOPIC, after the first sink; else none"},
    Override{"--start", "earliest|latest|committed", "kafka.start",
             "Where to start reading a new partition. Default: committed, else earliest"},
    Override{"--endpoint", "URL", "storage.endpoint", "The server of an s3:// bucket, if it is not AWS"},
    Override{"--region", "NAME", "storage.region", "The bucket's region. Default: AWS_REGION"},
    Override{"--credentials", "keys|role|anonymous", "storage.credentials",
             "keys (default) are in AWS's variables or ~/.aws/credentials. role asks the cloud for those of "
             "this machine or pod"},
};
// NOLINTEND(modernize-use-designated-initializers)

void apply_flag(const Override& flag, const Arguments& arguments, config::Setting& settings) {
  using Kind = config::Setting::Kind;
  if (!arguments.has(flag.flag)) return;
  settings.overlay(*flag.value == '\0' ? config::flag_setting(flag.flag, flag.key, {"false"}, Kind::boolean)
                                       : config::flag_setting(flag.flag, flag.key, arguments.all(flag.flag),
                                                              flag.repeatable ? Kind::list : Kind::text));
}

void apply_flags(const Arguments& arguments, config::Setting& settings) {
  for (const Override& flag : kOverrides) apply_flag(flag, arguments, settings);
  for (const Override& flag : kCommandOverrides) apply_flag(flag, arguments, settings);
  for (const std::string& age : arguments.list("--retention")) {
    const size_t equals = age.find('=');
    const std::string table(equals == std::string::npos ? "default"
                                                        : trim(std::string_view(age).substr(0, equals)));
    settings.overlay(config::flag_setting("--retention", "retention." + table, {age.substr(equals + 1)},
                                          config::Setting::Kind::text));
  }
  for (const std::string& label : arguments.all("--label")) {
    const size_t equals = label.find('=');
    if (equals == std::string::npos || equals == 0 || label.substr(0, equals).contains('.')) {
      throw usage_error(fmt::format("--label takes KEY=VALUE, not `{}`", label))
          .hint("as in --label server=web1");
    }
    settings.overlay(config::flag_setting("--label", "labels." + label.substr(0, equals),
                                          {label.substr(equals + 1)}, config::Setting::Kind::text));
  }
}

}  // namespace

std::vector<Option> with_pipeline_options(std::vector<Option> own) {
  const auto add = [&](const char* name, const char* value, const char* help) {
    own.push_back({.name = name, .value = value, .help = help, .group = "Pipeline"});
  };
  add("--preset", "NAME", "The pipeline to start from. Default: web, but app for `serve --collect`");
  add("--config", "FILE", "A pipeline file that overrides the preset. Flags override both");
  add("--label", "KEY=VALUE",
      "A column with this value. In it, {1} is the input's first folder below the one named, and {-1} its "
      "file name. Repeatable");
  for (const Override& flag : kOverrides) add(flag.flag, flag.value, flag.help);
  return own;
}

Option pipeline_option(std::string_view flag, const char* group) {
  std::vector<Option> options = with_pipeline_options({});
  for (const Override& each : kCommandOverrides) {
    options.push_back({.name = each.flag, .value = each.value, .help = each.help});
  }
  const auto found = std::ranges::find(options, flag, &Option::name);
  ensure(found != options.end());
  return {.name = found->name, .value = found->value, .help = found->help, .group = group};
}

std::vector<Option> with_input_options(std::vector<Option> own) {
  own.push_back({.name = "--include",
                 .value = "GLOB",
                 .help = "In folders and archives, read only such files. Repeatable"});
  own.push_back({.name = "--exclude",
                 .value = "GLOB",
                 .help = "In folders and archives, leave out such files and folders. Repeatable"});
  own.push_back({.name = "--keep-going",
                 .value = "",
                 .help = "Read an input even if most of it does not fit the format"});
  return with_pipeline_options(with_storage_options(std::move(own)));
}

std::vector<Option> with_storage_options(std::vector<Option> own) {
  for (const char* flag : {"--endpoint", "--region", "--credentials"}) {
    own.push_back(pipeline_option(flag, "Buckets"));
  }
  return own;
}

config::Setting settings_from(const Arguments& arguments) {
  config::Setting settings = engine::preset_settings(arguments.find("--preset").value_or("web"));
  if (const auto file = arguments.find("--config")) {
    settings.overlay(config::parse_toml(read_text_file(*file), *file));
  }
  apply_flags(arguments, settings);
  return settings;
}

config::Setting settings_and_rules_from(const Arguments& arguments) {
  return runtime::with_stored_rules(settings_from(arguments));
}

runtime::RunSettings run_settings_from(const Arguments& arguments) {
  config::Setting settings;
  apply_flags(arguments, settings);
  return runtime::RunSettings::compile(settings.find("run"));
}

}  // namespace logsmelt::cli
