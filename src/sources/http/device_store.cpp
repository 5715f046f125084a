#include "sources/http/device_store.h"

#include <fcntl.h>

#include <utility>

#include "sources/http/seen_keys.h"

namespace logsmelt::sources {
namespace {

// A login id may be a phone number or an address, so only a digest of it is kept.
int64_t device_key(std::string_view app, std::string_view id) {
  return static_cast<int64_t>(
      SeenKey::of(std::string(bytes_in(app.size())).append(app).append(id), 0).digest[0]);
}

Millis start_of_utc_day() {
  return now() / kMillisPerDay * kMillisPerDay;
}

}  // namespace

lake::Sqlite& DeviceStore::open() {
  if (database_) return *database_;
  std::ignore = File(path_, O_RDWR | O_CREAT, 0600);  // SQLite would let others read it
  lake::Sqlite& database = database_.emplace(path_, false);
  // With these, a commit does not wait for the disk, and a power cut loses only the last commits.
  database.execute_script(R"(
      PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      CREATE TABLE IF NOT EXISTS devices (
        key INTEGER PRIMARY KEY, seen INTEGER, first_id TEXT, version TEXT, channel TEXT, platform TEXT, os TEXT,
        brand TEXT, model TEXT, has_clock INTEGER, ahead INTEGER, inferred_from INTEGER);
      BEGIN)");
  return database;
}

// After a failure the file is left alone until the next commit, so that requests do not each pay for it.
void DeviceStore::use(auto action) {
  if (waits_to_retry_) return;
  try {
    action(open());
  } catch (const Error& error) {
    database_.reset();
    waits_to_retry_ = true;
    if (!std::exchange(is_failing_, true)) failure_ = error;
  }
}

countly::Device DeviceStore::find(std::string_view app, std::string_view id) {
  const int64_t key = device_key(app, id);
  countly::Device device;
  const std::scoped_lock lock(mutex_);
  use([&](lake::Sqlite& database) {
    lake::Rows row = database.query("SELECT * FROM devices WHERE key = ?", key);
    if (!row.next()) return;
    device = {.first_id = row.text(2),
              .profile = {.version = row.text(3),
                          .channel = row.text(4),
                          .platform = row.text(5),
                          .os = row.text(6),
                          .brand = row.text(7),
                          .model = row.text(8)},
              .clock = {.ahead = row.integer(9) != 0 ? std::optional(row.integer(10)) : std::nullopt,
                        .inferred_from = row.integer(11)}};
    if (const Millis today = start_of_utc_day(); row.integer(1) != today) {
      database.execute("UPDATE devices SET seen = ? WHERE key = ?", today, key);
    }
  });
  return device;
}

void DeviceStore::save(std::string_view app, std::string_view id, const countly::Device& device) {
  const countly::Profile& profile = device.profile;
  const std::scoped_lock lock(mutex_);
  use([&](lake::Sqlite& database) {
    database.execute("REPLACE INTO devices VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", device_key(app, id),
                     start_of_utc_day(), device.first_id, profile.version, profile.channel, profile.platform,
                     profile.os, profile.brand, profile.model, int64_t{device.clock.ahead ? 1 : 0},
                     device.clock.ahead.value_or(0), device.clock.inferred_from);
  });
}

std::optional<Error> DeviceStore::commit() {
  const std::scoped_lock lock(mutex_);
  waits_to_retry_ = false;
  if (database_) {
    use([&](lake::Sqlite& database) {
      if (const Millis today = start_of_utc_day(); std::exchange(today_, today) != today) {
        database.execute("DELETE FROM devices WHERE seen < ?", today - max_age_);
      }
      database.execute_script("COMMIT; BEGIN");
      is_failing_ = false;
    });
  }
  return std::exchange(failure_, std::nullopt);
}

}  // namespace logsmelt::sources
