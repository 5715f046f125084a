#include "store/settings.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "config/section.h"
#include "core/environment.h"
#include "core/json.h"
#include "net/url.h"

namespace logsmelt::store {
namespace {

std::string first_set(std::string value, std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (value.empty()) value = environment(variable);
  }
  return value;
}

}  // namespace

StorageSettings StorageSettings::compile(const config::Setting* storage) {
  const config::Section section(
      storage, {"endpoint", "region", "credentials", "addressing", "ca_file", "retry_timeout"});
  StorageSettings settings;
  if (const config::Setting* endpoint = section.find("endpoint")) {
    // Alibaba's and Tencent's consoles show endpoints without a scheme.
    settings.endpoint = (endpoint->text().contains("://") ? "" : "https://") + endpoint->text();
    const auto url = net::Url::parse(settings.endpoint);
    if (!url || (url->scheme != "http" && url->scheme != "https") || !url->user.empty() ||
        url->target.size() > 1) {
      endpoint->refuse("an endpoint is a server's address, without a bucket or keys",
                       "as in https://oss-cn-hangzhou.aliyuncs.com or http://127.0.0.1:9000");
    }
  }
  if (const config::Setting* region = section.find("region")) settings.region = region->text();
  if (const config::Setting* source = section.find("credentials")) {
    settings.credentials = static_cast<Credentials>(source->choice({"keys", "role", "anonymous"}));
  }
  if (const config::Setting* style = section.find("addressing")) {
    settings.path_style = style->choice({"path", "virtual"}) == 0;
  }
  if (const config::Setting* file = section.find("ca_file")) settings.ca_file = file->path();
  if (const config::Setting* timeout = section.find("retry_timeout")) {
    settings.retry_timeout = timeout->duration(0, kMillisPerDay);
  }
  return settings;
}

std::string StorageSettings::endpoint_in_use() const {
  return first_set(endpoint, {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
}

std::string StorageSettings::region_in_use() const {
  return first_set(region, {"AWS_REGION", "AWS_DEFAULT_REGION"});
}

std::string StorageSettings::as_toml() const {
  constexpr std::array kCredentials{"keys", "role", "anonymous"};
  std::string text;
  const auto add = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) text += fmt::format("{} = {}\n", key, json_string(value));
  };
  add("endpoint", endpoint_in_use());
  add("region", region_in_use());
  add("credentials", kCredentials.at(std::to_underlying(credentials)));
  if (path_style) add("addressing", *path_style ? "path" : "virtual");
  if (!ca_file.empty()) add("ca_file", real_path(ca_file).string());
  add("retry_timeout", fmt::format("{}ms", retry_timeout));
  return text;
}

}  // namespace logsmelt::store
