#include "store/open.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "net/url.h"
#include "store/local.h"
#include "store/s3.h"
#include "store/webhdfs.h"

namespace logsmelt::store {
namespace {

std::string hint_for(std::string_view scheme) {
  if (scheme == "oss" || scheme == "cos" || scheme == "cosn" || scheme == "obs" || scheme == "gs" ||
      scheme == "http" || scheme == "https") {
    return "write s3://BUCKET/PREFIX, and name the service with --endpoint";
  }
  if (scheme == "hdfs") return "write webhdfs://HOST:9870/PATH, with the name node's HTTP port";
  return "choose from s3://, webhdfs://, swebhdfs:// and file://";
}

bool is_bucket_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return is_alphanumeric(c) || c == '-' || c == '.' || c == '_';
  });
}

}  // namespace

// No message repeats the URL, because it may hold a password.
StorePath open(std::string_view url, const StorageSettings& settings, const RetryPolicy& policy) {
  const size_t mark = url.find("://");
  ensure(mark != std::string_view::npos);
  const std::string scheme = lower_case(url.substr(0, mark));
  const std::string_view rest = url.substr(mark + 3);
  const std::string_view authority = rest.substr(0, rest.find('/'));
  const std::string key(without_prefix(rest.substr(authority.size()), "/"));

  static const RE2 kQuery(R"(\?[\w.-]+=)", RE2::Latin1);
  if (RE2::PartialMatch(rest, kQuery)) {
    throw usage_error(fmt::format("a {}:// URL takes no parameters after ?", scheme))
        .hint("settings go in [storage], and keys in the environment");
  }
  if (scheme == "s3" || scheme == "s3a") {
    if (!is_bucket_name(authority)) {
      throw usage_error("a bucket's name must follow s3://")
          .hint("the server goes in --endpoint, and keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
    }
    return {.store = open_s3(std::string(authority), settings, policy), .key = key};
  }
  if (scheme == "webhdfs" || scheme == "swebhdfs") {
    const auto server = net::Url::parse(fmt::format("{}://{}", scheme, authority));
    if (!server || server->has_password) {
      throw usage_error(fmt::format("write {}://[USER@]HOST:PORT/PATH", scheme));
    }
    return {.store = open_webhdfs(*server, policy), .key = key};
  }
  if (scheme == "file") {
    if (!authority.empty()) throw usage_error("a file URL has three slashes, as in file:///mnt/shared");
    return {.store = open_local(), .key = key};
  }
  throw usage_error(fmt::format("logsmelt does not know {}:// URLs", scheme)).hint(hint_for(scheme));
}

}  // namespace logsmelt::store
