#include "store/s3_client.h"

#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <re2/re2.h>

#include "core/error.h"
#include "net/http_client.h"
#include "net/tls.h"
#include "net/url.h"

namespace logsmelt::store {
namespace {

class AwsSdk {
 public:
  AwsSdk() {
    net::initialize_curl();
    options_.httpOptions.initAndCleanupCurl = false;
    options_.cryptoOptions.initAndCleanupOpenSSL = false;
    // Without these, the SDK changes keys that have // or characters such as = and :
    options_.httpOptions.preservePathSeparators = true;
    options_.httpOptions.compliantRfc3986Encoding = true;
    Aws::InitAPI(options_);
  }
  AwsSdk(const AwsSdk&) = delete;
  AwsSdk& operator=(const AwsSdk&) = delete;
  ~AwsSdk() { Aws::ShutdownAPI(options_); }

 private:
  Aws::SDKOptions options_;
};

// The variables, and then ~/.aws/credentials. Unlike the SDK's default chain, it asks no server.
class KeysChain final : public Aws::Auth::AWSCredentialsProviderChain {
 public:
  KeysChain() {
    AddProvider(std::make_shared<Aws::Auth::EnvironmentAWSCredentialsProvider>());
    AddProvider(std::make_shared<Aws::Auth::ProfileConfigFileAWSCredentialsProvider>());
  }
};

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials_from(StorageSettings::Credentials source) {
  using enum StorageSettings::Credentials;
  if (source == anonymous) return std::make_shared<Aws::Auth::AnonymousAWSCredentialsProvider>();
  if (source == role) {
    auto chain = std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
    if (!chain->GetAWSCredentials().IsEmpty()) return chain;
    throw failure("this machine or pod has no role that gives keys")
        .hint("`role` is for AWS. Elsewhere, set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
  }
  auto chain = std::make_shared<KeysChain>();
  if (chain->GetAWSCredentials().IsEmpty()) {
    throw usage_error("there are no keys for the bucket")
        .hint(
            "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. For the role of this machine or pod, add "
            "--credentials role; for a public bucket, --credentials anonymous");
  }
  return chain;
}

// A request is signed for a region, which most endpoints have in their names.
std::string region_of(const std::string& host) {
  static const RE2 kRegion(R"((?:s3\.)?(?:oss-|cos\.|obs\.|s3\.)([a-z0-9-]+?)(?:-internal)?\.[\w.]+)");
  std::string region;
  return RE2::FullMatch(host, kRegion, &region) && region.contains('-') ? region : "us-east-1";
}

}  // namespace

S3Connection S3Connection::open(const StorageSettings& settings) {
  static const AwsSdk kSdk;
  // These services want the bucket's name in the host name. A server of one's own seldom has the DNS for it.
  static const RE2 kPublicCloud(R"(\.(aliyuncs|myqcloud|myhuaweicloud|volces|amazonaws)\.com(\.cn)?$)");
  const std::string endpoint = settings.endpoint_in_use();
  if (endpoint.contains('@')) {
    throw usage_error("AWS_ENDPOINT_URL must not hold keys")
        .hint("they go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
  }
  const std::string host = net::Url::parse(endpoint).value_or(net::Url()).host;

  // Without this flag, the SDK asks the metadata address for the region.
  Aws::S3::S3ClientConfiguration config(
      Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  config.endpointOverride = endpoint;
  config.region = settings.region_in_use();
  // With aws-global, the SDK follows S3's redirect to the bucket's region.
  if (config.region.empty()) config.region = endpoint.empty() ? "aws-global" : region_of(host);
  config.useVirtualAddressing =
      !settings.path_style.value_or(!endpoint.empty() && !RE2::PartialMatch(host, kPublicCloud));
  // By default the SDK sends bodies in a chunked encoding that OSS and COS refuse.
  config.checksumConfig.requestChecksumCalculation = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  config.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  config.caFile = settings.ca_file.empty() ? net::trusted_ca_file() : settings.ca_file;
  config.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
  config.allowSystemProxy = true;
  config.disableExpectHeader = true;
  config.connectTimeoutMs = 10'000;
  config.requestTimeoutMs = 30'000;  // for a transfer that has stalled

  S3Connection connection{
      .client = std::make_unique<Aws::S3::S3Client>(credentials_from(settings.credentials), nullptr, config),
      .server = endpoint.empty() ? "S3" : endpoint,
      .if_absent = {"if-none-match", "*"}};
  if (host.ends_with(".aliyuncs.com")) connection.if_absent = {"x-oss-forbid-overwrite", "true"};
  if (host.ends_with(".myqcloud.com")) connection.if_absent = {"x-cos-forbid-overwrite", "true"};
  return connection;
}

}  // namespace logsmelt::store
