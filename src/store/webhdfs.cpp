#include "store/webhdfs.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <simdjson.h>

#include "core/environment.h"
#include "core/error.h"
#include "core/percent.h"
#include "net/http_client.h"
#include "store/folders.h"
#include "store/retry.h"

namespace logsmelt::store {
namespace {

using Request = net::HttpClient::Request;
using Response = net::HttpClient::Response;

constexpr size_t kLongestHdfsAnswer = size_t{1} << 30;

// The Java exception that an answer reports, as "NAME: MESSAGE".
std::string remote_exception(const Response& response) {
  simdjson::dom::parser parser;
  const auto exception = parser.parse(response.body)["RemoteException"];
  std::string_view name;
  std::string_view message;
  if (exception["exception"].get(name) != simdjson::SUCCESS) return fmt::format("HTTP {}", response.status);
  if (exception["message"].get(message) != simdjson::SUCCESS) return std::string(name);
  return fmt::format("{}: {}", name, message.substr(0, message.find('\n')));
}

// HDFS answers 403 to these, although they pass.
bool is_temporary_exception(const Response& response) {
  if (response.status != 403) return false;
  const std::string exception = remote_exception(response);
  return exception.starts_with("RetriableException") || exception.starts_with("SafeModeException") ||
         exception.starts_with("AlreadyBeingCreatedException");
}

// Gateways such as HttpFS leave some fields out.
uint64_t number_or_zero(simdjson::simdjson_result<simdjson::dom::element> field) {
  uint64_t number = 0;
  return field.get(number) == simdjson::SUCCESS ? number : 0;
}

// WebHDFS does not say whether a file is open. While it is, its time stands still, and its length grows by
// whole blocks, which end in the middle of a line.
bool may_be_open(const Object& file, uint64_t block_size) {
  constexpr Millis kIdle = 60'000;
  return now() - file.modified < kIdle || (block_size > 0 && file.size % block_size == 0);
}

std::string hdfs_hint(int status, std::string_view exception) {
  if (exception.starts_with("AccessControlException")) {
    return "name a user, as in webhdfs://USER@HOST:PORT/PATH, or set HADOOP_USER_NAME";
  }
  if (exception.starts_with("StandbyException")) return "name the active name node";
  if (status == 401) return "logsmelt cannot log in with Kerberos";
  return exception.starts_with("HTTP") ? "the port must be the name node's HTTP port, such as 9870" : "";
}

class WebHdfsStore final : public ObjectStore {
 public:
  WebHdfsStore(const net::Url& server, const RetryPolicy& policy)
      : authority_(
            net::host_and_port(server.host, server.port.value_or(server.scheme == "webhdfs" ? 9870 : 9871))),
        scheme_(server.scheme),
        user_(server.user.empty() ? environment("HADOOP_USER_NAME") : server.user),
        retrier_("HDFS at " + authority_, policy) {}

  [[nodiscard]] std::string url(std::string_view key) const override {
    return fmt::format("{}://{}/{}", scheme_, authority_, key);
  }

  void list(const std::string& prefix, const std::string& after, const Visitor& visit) override {
    list_by_folder(prefix, after, std::bind_front(&WebHdfsStore::read_folder, this), visit);
  }

  // HDFS has no conditional read, so the file's id is checked afterwards. Appending keeps the id.
  std::optional<std::string> read(const Object& object, uint64_t offset, size_t length) override {
    Response response = call("GET", object.key, fmt::format("OPEN&offset={}&length={}", offset, length));
    if (is_missing(response) || !is_same_file(object)) return std::nullopt;
    require(response, "read", object.key);
    std::string bytes = std::move(response.body);
    return bytes.size() == length ? std::optional(std::move(bytes)) : std::nullopt;
  }

  std::optional<std::string> get(const std::string& key) override { return open(key, "OPEN"); }

  void put(const std::string& key, std::string_view bytes) override {
    replace(key, {.url = {}, .body = bytes});
  }

  void upload(const std::string& key, const Path& file) override {
    const File content(file, O_RDONLY);
    replace(key, {.url = {}, .file = &content});
  }

  // A rename fails if its destination exists.
  bool put_if_absent(const std::string& key, std::string_view bytes) override {
    const std::string temporary = write_temporary(key, {.url = {}, .body = bytes});
    const Response renamed = call("PUT", temporary, rename_to(key));
    require(renamed, "write", key);
    if (renamed.body.contains("true")) return true;
    remove(temporary);
    return false;
  }

  void remove(const std::string& key) override { require(call("DELETE", key, "DELETE"), "remove", key); }

 private:
  static std::string rename_to(const std::string& key) {
    return "RENAME&destination=" + percent_encoded("/" + key, "/");
  }

  // The name node redirects reads and writes to a data node. `content` goes only there.
  Response call(const std::string& method, const std::string& key, const std::string& operation,
                Request content = {.url = {}}) {
    thread_local net::HttpClient client;
    content.method = method;
    content.max_answer = kLongestHdfsAnswer;
    content.headers = {"Content-Type: application/octet-stream"};
    content.should_cancel = [this] { return retrier_.should_stop(); };
    Request first = content;
    first.body = {};
    first.file = nullptr;
    first.url = fmt::format("{}://{}/webhdfs/v1/{}?op={}{}", scheme_ == "webhdfs" ? "http" : "https",
                            authority_, percent_encoded(key, "/"), operation,
                            user_.empty() ? "" : "&user.name=" + percent_encoded(user_));
    Response last;
    retrier_.run([&]() -> std::optional<std::string> {
      auto response = client.send(first);
      if (response && response->status == 307) {
        content.url = response->location;
        response = client.send(content);
      }
      if (!response) return response.error();
      last = std::move(*response);
      if (is_temporary_status(last.status) || is_temporary_exception(last)) return remote_exception(last);
      return std::nullopt;
    });
    return last;
  }

  void require(const Response& response, std::string_view action, std::string_view key) const {
    if (response.status / 100 == 2) return;
    const std::string why = remote_exception(response);
    throw failure(fmt::format("cannot {} {}: {}", action, url(key), why))
        .hint(hdfs_hint(response.status, why));
  }

  static bool is_missing(const Response& response) {
    return response.status == 404 && remote_exception(response).starts_with("FileNotFoundException");
  }

  std::optional<std::string> open(const std::string& key, const std::string& operation) {
    Response response = call("GET", key, operation);
    if (is_missing(response)) return std::nullopt;
    require(response, "read", key);
    return std::move(response.body);
  }

  bool is_same_file(const Object& object) {
    const Response response = call("GET", object.key, "GETFILESTATUS");
    if (is_missing(response)) return false;
    require(response, "read", object.key);
    simdjson::dom::parser parser;
    const auto status = parser.parse(response.body)["FileStatus"];
    return object.version.starts_with(fmt::format("{}.", number_or_zero(status["fileId"])));
  }

  std::vector<FolderEntry> read_folder(const std::string& folder) {
    std::vector<FolderEntry> entries;
    for (bool has_more = true; has_more;) {
      const std::string after =
          entries.empty() ? "" : "&startAfter=" + percent_encoded(entries.back().object.key);
      const Response page = call("GET", folder, "LISTSTATUS_BATCH" + after);
      if (is_missing(page)) break;
      require(page, "list", folder);
      try {
        has_more = add_page(page.body, entries);
      } catch (const simdjson::simdjson_error&) {
        throw failure(fmt::format("cannot list {}: the server does not speak WebHDFS", url(folder)));
      }
    }
    return entries;
  }

  // Returns whether more pages follow.
  static bool add_page(const std::string& json, std::vector<FolderEntry>& entries) {
    simdjson::dom::parser parser;
    const simdjson::dom::element listing = parser.parse(json)["DirectoryListing"];
    for (const simdjson::dom::element status : listing["partialListing"]["FileStatuses"]["FileStatus"]) {
      Object object{.key = std::string(status["pathSuffix"].get_string().value()),
                    .size = status["length"].get_uint64(),
                    .modified = status["modificationTime"].get_int64()};
      object.version =
          fmt::format("{}.{}.{}", number_or_zero(status["fileId"]), object.modified, object.size);
      object.is_being_written = may_be_open(object, number_or_zero(status["blockSize"]));
      if (object.key.empty()) return false;  // the path is that of a file
      entries.push_back(
          {.object = std::move(object), .is_folder = status["type"].get_string().value() == "DIRECTORY"});
    }
    return listing["remainingEntries"].get_int64().value() > 0;
  }

  // A file is visible while it is written, so it gets its name afterwards.
  std::string write_temporary(const std::string& key, const Request& content) {
    std::string temporary = temporary_key(key);
    require(call("PUT", temporary, "CREATE&overwrite=true", content), "write", key);
    return temporary;
  }

  void replace(const std::string& key, const Request& content) {
    // The temporary file is missing if an attempt whose answer was lost has renamed it.
    Response renamed =
        call("PUT", write_temporary(key, content), rename_to(key) + "&renameoptions=OVERWRITE");
    if (is_missing(renamed)) {
      renamed = call("PUT", write_temporary(key, content), rename_to(key) + "&renameoptions=OVERWRITE");
    }
    require(renamed, "write", key);
  }

  std::string authority_;
  std::string scheme_;
  std::string user_;
  Retrier retrier_;
};

}  // namespace

std::shared_ptr<ObjectStore> open_webhdfs(const net::Url& server, const RetryPolicy& policy) {
  return std::make_shared<WebHdfsStore>(server, policy);
}

}  // namespace logsmelt::store
