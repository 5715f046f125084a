#include "runtime/settings/run_settings.h"

#include "config/section.h"
#include "net/redis_address.h"

namespace logsmelt::runtime {

RunSettings RunSettings::compile(const config::Setting* run) {
  const config::Section section(run,
                                {"tz", "parquet", "threads", "memory", "interval", "merge", "lake", "redis"});
  RunSettings settings;
  if (const config::Setting* zone = section.find("tz")) {
    settings.zone = zone->with_location([&] { return Zone::named(zone->text()); });
  }
  if (const config::Setting* parquet = section.find("parquet")) {
    const std::vector<std::string> flavors{"standard", "hive2"};
    settings.parquet = flavors[parquet->choice(flavors)];
  }
  if (const config::Setting* threads = section.find("threads")) settings.threads = threads->integer(1, 1024);
  if (const config::Setting* memory = section.find("memory")) {
    settings.memory = memory->size(kLeastMemory, uint64_t{1} << 44);
  }
  if (const config::Setting* interval = section.find("interval")) {
    settings.interval = interval->duration(10, 3'600'000);
  }
  if (const config::Setting* merge = section.find("merge")) settings.merge = merge->boolean();
  if (const config::Setting* lake = section.find("lake")) settings.lake = lake->boolean();
  if (const config::Setting* redis = section.find("redis")) {
    config::Setting url = *redis;
    url.place.excerpt.clear();  // an error must not show the password
    settings.redis = url.text();
    url.with_location([&] { net::RedisAddress::parse(settings.redis).tls.check(); });
  }
  return settings;
}

}  // namespace logsmelt::runtime
