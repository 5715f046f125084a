#include "store/s3.h"

#include <aws/core/utils/HashingUtils.h>
#include <aws/core/utils/stream/PreallocatedStreamBuf.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/ListObjectsRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "core/error.h"
#include "store/retry.h"
#include "store/s3_client.h"

namespace logsmelt::store {
namespace {

namespace model = Aws::S3::Model;

int status_of(const Aws::S3::S3Error& error) {
  return static_cast<int>(error.GetResponseCode());
}

std::string describe(const Aws::S3::S3Error& error) {
  const std::string& name = error.GetExceptionName();
  return name.empty() ? error.GetMessage() : fmt::format("{}: {}", name, error.GetMessage());
}

// OpenSSL's words for an answer that is not TLS.
bool lacks_tls(const Aws::S3::S3Error& error) {
  return error.GetMessage().starts_with("curlCode: 35,") &&
         error.GetMessage().contains("wrong version number");
}

bool may_pass(const Aws::S3::S3Error& error) {
  if (lacks_tls(error)) return false;
  // curl's errors 60 and 77 are about certificates.
  if (error.GetMessage().starts_with("curlCode: 60,") || error.GetMessage().starts_with("curlCode: 77,")) {
    return false;
  }
  return error.GetErrorType() == Aws::S3::S3Errors::NETWORK_CONNECTION || status_of(error) < 300 ||
         is_temporary_status(status_of(error)) || error.GetExceptionName() == "ConditionalRequestConflict" ||
         error.GetExceptionName() == "RequestTimeout";
}

bool is_missing_key(const Aws::S3::S3Error& error) {
  return error.GetErrorType() == Aws::S3::S3Errors::NO_SUCH_KEY;
}

// 412 is another ETag, and 416 a range that is past the end.
bool has_changed(const Aws::S3::S3Error& error) {
  return status_of(error) == 404 || status_of(error) == 412 || status_of(error) == 416;
}

std::string hint_for(const Aws::S3::S3Error& error) {
  const std::string& name = error.GetExceptionName();
  if (name == "InvalidAccessKeyId") {
    return "check AWS_ACCESS_KEY_ID. A service other than AWS needs --endpoint";
  }
  if (name == "InvalidObjectState") return "it is archived: restore it, or leave it out with --exclude";
  if (name == "NoSuchBucket") return "check the bucket's name, and --endpoint. logsmelt creates no bucket";
  if (name == "SignatureDoesNotMatch") return "check AWS_SECRET_ACCESS_KEY";
  if (name == "RequestTimeTooSkewed") return "set this machine's clock";
  if (name == "AuthorizationHeaderMalformed" || status_of(error) == 301) {
    return "name its region with --region";
  }
  if (lacks_tls(error)) return "this server does not speak HTTPS: begin --endpoint with http://";
  if (error.GetMessage().starts_with("curlCode")) return "for a private CA, set `ca_file` in [storage]";
  return "";
}

// A stream over memory that the caller owns.
class MemoryStream final : Aws::Utils::Stream::PreallocatedStreamBuf, public std::iostream {
 public:
  explicit MemoryStream(std::string& bytes)
      : PreallocatedStreamBuf(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size()),
        std::iostream(this) {}
};

class S3Store final : public ObjectStore {
 public:
  S3Store(std::string bucket, const StorageSettings& settings, const RetryPolicy& policy)
      : bucket_(std::move(bucket)), s3_(S3Connection::open(settings)), retrier_(s3_.server, policy) {}

  [[nodiscard]] std::string url(std::string_view key) const override {
    return fmt::format("s3://{}/{}", bucket_, key);
  }

  void list(const std::string& prefix, const std::string& after, const Visitor& visit) override {
    model::ListObjectsV2Request request;
    request.SetPrefix(prefix);
    if (!after.empty()) request.SetStartAfter(after);
    while (true) {
      const auto page = call(request, [&] { return s3_.client->ListObjectsV2(request); });
      const std::string last_key = visit_page(page, prefix, visit);
      if (!page.GetResult().GetIsTruncated()) return;
      if (page.GetResult().GetNextContinuationToken().empty()) {
        list_by_marker(prefix, last_key, visit);
        return;
      }
      request.SetContinuationToken(page.GetResult().GetNextContinuationToken());
    }
  }

  std::optional<std::string> read(const Object& object, uint64_t offset, size_t length) override {
    if (length == 0) return "";
    // An error's XML is written here too.
    std::string bytes(std::max<size_t>(length, 8192), '\0');
    model::GetObjectRequest request;
    request.SetKey(object.key);
    if (!object.version.empty()) request.SetIfMatch(object.version);
    request.SetRange(fmt::format("bytes={}-{}", offset, offset + length - 1));
    request.SetResponseStreamFactory([&] { return Aws::New<MemoryStream>("logsmelt", bytes); });
    const auto outcome = call(request, [&] { return s3_.client->GetObject(request); });
    if (!outcome.IsSuccess() && has_changed(outcome.GetError())) return std::nullopt;
    require(outcome, "read", object.key);
    if (std::cmp_not_equal(outcome.GetResult().GetContentLength(), length)) return std::nullopt;
    bytes.resize(length);
    return bytes;
  }

  std::optional<std::string> get(const std::string& key) override {
    model::GetObjectRequest request;
    request.SetKey(key);
    const auto outcome = call(request, [&] { return s3_.client->GetObject(request); });
    if (!outcome.IsSuccess() && is_missing_key(outcome.GetError())) return std::nullopt;
    require(outcome, "read", key);
    return std::string(std::istreambuf_iterator(outcome.GetResult().GetBody()), {});
  }

  void put(const std::string& key, std::string_view bytes) override {
    require(write(key, std::make_shared<std::stringstream>(std::string(bytes))), "write", key);
  }

  void upload(const std::string& key, const Path& file) override {
    auto body = std::make_shared<std::fstream>(file, std::ios::in | std::ios::binary);
    if (!*body) throw system_failure("open", file.string());
    require(write(key, body), "write", key);
  }

  bool put_if_absent(const std::string& key, std::string_view bytes) override {
    model::PutObjectRequest request;
    request.SetAdditionalCustomHeaderValue(s3_.if_absent.first, s3_.if_absent.second);
    const auto outcome = write(key, std::make_shared<std::stringstream>(std::string(bytes)), request);
    // OSS and COS answer 409.
    if (!outcome.IsSuccess() &&
        (status_of(outcome.GetError()) == 412 || status_of(outcome.GetError()) == 409)) {
      return false;
    }
    require(outcome, "write", key);
    return true;
  }

  void remove(const std::string& key) override {
    model::DeleteObjectRequest request;
    request.SetKey(key);
    require(call(request, [&] { return s3_.client->DeleteObject(request); }), "remove", key);
  }

 private:
  // Returns the last key of the page.
  [[nodiscard]] std::string visit_page(const auto& page, const std::string& prefix,
                                       const Visitor& visit) const {
    require(page, "list", prefix);
    const auto& objects = page.GetResult().GetContents();
    // The SDK takes any answer of 200 for an empty list, such as the page of MinIO's console.
    if (objects.empty() && page.GetResult().GetName().empty()) {
      throw failure(fmt::format("cannot list {}: {} does not speak S3", url(prefix), s3_.server))
          .hint("check --endpoint");
    }
    for (const model::Object& object : objects) {
      if (object.GetKey().ends_with('/')) continue;  // consoles make these to show a folder
      visit({.key = object.GetKey(),
             .size = static_cast<uint64_t>(object.GetSize()),
             .version = object.GetETag(),
             .modified = object.GetLastModified().Millis()});
    }
    return objects.empty() ? "" : objects.back().GetKey();
  }

  // For a server that has only the first version of ListObjects, and so gives no token.
  void list_by_marker(const std::string& prefix, std::string marker, const Visitor& visit) {
    model::ListObjectsRequest request;
    request.SetPrefix(prefix);
    while (marker > request.GetMarker()) {
      request.SetMarker(marker);
      const auto page = call(request, [&] { return s3_.client->ListObjects(request); });
      marker = visit_page(page, prefix, visit);
      if (!page.GetResult().GetIsTruncated()) return;
    }
    throw failure(fmt::format("cannot list {}: {} does not give the next page", url(prefix), s3_.server));
  }

  // Returns the first outcome that is a success or a lasting failure.
  template <typename Send>
  std::invoke_result_t<Send> call(auto& request, Send send) {
    request.SetBucket(bucket_);
    request.SetContinueRequestHandler(
        [this](const Aws::Http::HttpRequest*) { return !retrier_.should_stop(); });
    std::invoke_result_t<Send> outcome;
    retrier_.run([&]() -> std::optional<std::string> {
      outcome = send();
      if (outcome.IsSuccess() || !may_pass(outcome.GetError())) return std::nullopt;
      return describe(outcome.GetError());
    });
    return outcome;
  }

  model::PutObjectOutcome write(const std::string& key, const std::shared_ptr<std::iostream>& body,
                                model::PutObjectRequest request = {}) {
    using Aws::Utils::HashingUtils;
    request.SetKey(key);
    request.SetBody(body);
    request.SetContentType("application/octet-stream");
    request.SetContentMD5(HashingUtils::Base64Encode(HashingUtils::CalculateMD5(*body)));
    return call(request, [&] {
      body->clear();
      body->seekg(0);
      return s3_.client->PutObject(request);
    });
  }

  void require(const auto& outcome, std::string_view action, std::string_view key) const {
    if (outcome.IsSuccess()) return;
    throw failure(fmt::format("cannot {} {}: {}", action, url(key), describe(outcome.GetError())))
        .hint(hint_for(outcome.GetError()));
  }

  std::string bucket_;
  S3Connection s3_;
  Retrier retrier_;
};

}  // namespace

std::shared_ptr<ObjectStore> open_s3(const std::string& bucket, const StorageSettings& settings,
                                     const RetryPolicy& policy) {
  return std::make_shared<S3Store>(bucket, settings, policy);
}

}  // namespace logsmelt::store
