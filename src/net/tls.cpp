#include "net/tls.h"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>
#include <vector>

#include "core/address.h"
#include "core/environment.h"
#include "core/error.h"
#include "core/file.h"
#include "core/text.h"

namespace logsmelt::net {
namespace {

using TlsContext = std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)>;

// The first of OpenSSL's errors is the cause of the others.
std::string take_openssl_error() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "an unknown error";
}

void require_loaded(int result, std::string_view what, const std::string& file) {
  if (result == 1) return;
  throw usage_error(fmt::format("cannot load the {} in {}: {}", what, file, take_openssl_error()))
      .hint("it must be a PEM file without a passphrase");
}

TlsContext context_for(const TlsSettings& settings) {
  ERR_clear_error();
  TlsContext context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  if (!context) throw failure("cannot start TLS: " + take_openssl_error());
  // OpenSSL would otherwise ask for a passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  SSL_CTX_set_verify(context.get(), settings.verifies() ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
  if (!settings.ca_file.empty()) {
    require_loaded(SSL_CTX_load_verify_file(context.get(), settings.ca_file.c_str()), "CA certificate",
                   settings.ca_file);
  } else if (settings.verifies()) {
    SSL_CTX_set_default_verify_paths(context.get());
  }
  if (settings.cert_file.empty()) return context;
  const std::string& key = settings.key_file.empty() ? settings.cert_file : settings.key_file;
  require_loaded(SSL_CTX_use_certificate_chain_file(context.get(), settings.cert_file.c_str()), "certificate",
                 settings.cert_file);
  require_loaded(SSL_CTX_use_PrivateKey_file(context.get(), key.c_str(), SSL_FILETYPE_PEM), "key", key);
  return context;
}

}  // namespace

// libcurl has one path built in, and a packaged logsmelt runs on distributions that differ.
std::string trusted_ca_file() {
  if (std::string named = environment("SSL_CERT_FILE"); !named.empty()) return named;
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}) {
    if (path_exists(file)) return file;
  }
  return X509_get_default_cert_file();
}

TlsSettings::Mode TlsSettings::parse_mode(std::string_view name) {
  const std::vector<std::string> names{"disabled", "preferred", "required", "verify-ca", "verify-identity"};
  const std::string typed = replace_all(lower_case(name), {{"_", "-"}});
  const auto found = std::ranges::find(names, typed);
  if (found == names.end()) throw usage_error("there is no such `ssl_mode`").hint(suggest(typed, names));
  return static_cast<Mode>(found - names.begin());
}

void TlsSettings::check() const {
  if (!ca_file.empty() && !verifies()) {
    throw usage_error("this `ssl_mode` does not use `ca_file`").hint("choose verify-ca or verify-identity");
  }
  if (!key_file.empty() && cert_file.empty()) throw usage_error("`key_file` needs a `cert_file`");
  if (!cert_file.empty() && mode == Mode::disabled) {
    throw usage_error("`cert_file` needs TLS, which is disabled");
  }
  if (!ca_file.empty() || !cert_file.empty()) context_for(*this);
}

// Repeats an operation that a signal has interrupted.
size_t TlsStream::complete(auto operation) {
  while (true) {
    ERR_clear_error();
    errno = 0;
    const int result = operation();
    if (result > 0) return static_cast<size_t>(result);
    const int cause = errno;
    if (SSL_get_error(ssl_.get(), result) == SSL_ERROR_SSL) break;
    if (cause == EINTR) continue;
    if (cause == 0) throw failure("it closed the connection");
    throw failure(cause == EAGAIN ? "it did not answer in time" : std::generic_category().message(cause));
  }
  const std::string reason = take_openssl_error();
  const long verdict = SSL_get_verify_result(ssl_.get());
  if (verdict == X509_V_OK || SSL_get_verify_mode(ssl_.get()) == SSL_VERIFY_NONE) {
    throw failure("TLS failed: " + reason);
  }
  throw failure(fmt::format("its certificate is not trusted: {}", X509_verify_cert_error_string(verdict)));
}

TlsStream::TlsStream(const TlsSettings& settings, int socket, const std::string& host)
    : ssl_(SSL_new(context_for(settings).get()), SSL_free) {
  if (!ssl_ || SSL_set_fd(ssl_.get(), socket) != 1) throw std::bad_alloc();
  if (!Address::parse(host)) {
    SSL_ctrl(ssl_.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, std::string(host).data());
  }
  if (settings.mode == TlsSettings::Mode::verify_identity && SSL_set1_host(ssl_.get(), host.c_str()) != 1) {
    throw failure("TLS failed: " + take_openssl_error());
  }
  complete([&] { return SSL_connect(ssl_.get()); });
}

size_t TlsStream::read(std::span<char> buffer) {
  const auto size = static_cast<int>(std::min<size_t>(buffer.size(), INT_MAX));
  return complete([&] { return SSL_read(ssl_.get(), buffer.data(), size); });
}

size_t TlsStream::write(std::string_view bytes) {
  const auto size = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
  return complete([&] { return SSL_write(ssl_.get(), bytes.data(), size); });
}

}  // namespace logsmelt::net
