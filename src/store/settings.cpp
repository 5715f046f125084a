#include "store/settings.h"

#include "config/section.h"
#include "net/url.h"

namespace logsmelt::store {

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

}  // namespace logsmelt::store
