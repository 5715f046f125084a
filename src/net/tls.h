#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct ssl_st;

namespace logsmelt::net {

// How a client uses TLS.
struct TlsSettings {
  // As MySQL names them. Each asks for more than the one before.
  enum class Mode : uint8_t { disabled, preferred, required, verify_ca, verify_identity };

  Mode mode = Mode::disabled;
  std::string ca_file{};
  std::string cert_file{};  // the client's own certificate, for a server that asks for one
  std::string key_file{};   // if empty, the key is in `cert_file`

  // Accepts verify-ca and VERIFY_CA alike.
  static Mode parse_mode(std::string_view name);

  [[nodiscard]] bool verifies() const { return mode >= Mode::verify_ca; }
  // Throws if a file cannot be used, or if the mode would not use it.
  void check() const;
  bool operator==(const TlsSettings&) const = default;
};

// The file of certificate authorities for HTTPS: SSL_CERT_FILE, else the system's.
std::string trusted_ca_file();

// The client's end of TLS over a connected, blocking socket, which it does not own. Every failure throws
// Error. A write to a closed connection raises SIGPIPE; see SigpipeGuard.
class TlsStream {
 public:
  // Does the handshake. With no `ca_file`, it trusts the system's certificate authorities.
  TlsStream(const TlsSettings& settings, int socket, const std::string& host);

  // Each transfers at least one byte, and returns how many.
  size_t read(std::span<char> buffer);
  size_t write(std::string_view bytes);

 private:
  size_t complete(auto operation);

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
};

}  // namespace logsmelt::net
