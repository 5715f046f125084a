#include "detect/scoring/acts.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "engine/steps/pages/paths.h"

namespace logsmelt::detect {
namespace {

// What a path is for.
constexpr uint8_t kSecret = 1;
constexpr uint8_t kConsole = 2;
constexpr uint8_t kScript = 4;
constexpr uint8_t kNeverLinked = 8;
constexpr uint8_t kLogin = 16;
constexpr uint8_t kCmsLogin = 32;
constexpr uint8_t kForm = 64;
constexpr uint8_t kCall = 128;  // never set with kForm, so no path has every role

uint8_t roles_of(std::string_view path) {
  static const RE2 secret(engine::steps::kSecretPattern);
  static const RE2 console(engine::steps::kConsolePattern);
  static const RE2 login(engine::steps::kLoginPattern);
  static const RE2 form(engine::steps::kFormPattern);
  static const RE2 script(R"((?i)\.(php\d?|aspx?|jsp|cgi|action)$)");
  static const RE2 cms_login(R"((?i)/(wp-login|xmlrpc)\.php$|^/+administrator/+(index\.php)?$)");
  static const RE2 never_linked(
      R"((?i)/(phpmyadmin[\d._-]*(/|$)|boaform/|hnap1|wp-admin/(install|setup-config)\.php))");
  static const RE2 back_office(engine::steps::kBackOfficePattern);
  // Most paths have no role, and one pass shows that. Threads that share a pattern would contend for its
  // lock.
  thread_local const RE2 any(fmt::format("(?:{})|(?:{})|(?:{})|(?:{})|(?:{})", secret.pattern(),
                                         console.pattern(), login.pattern(), form.pattern(),
                                         never_linked.pattern()));
  if (!RE2::PartialMatch(path, any)) return 0;

  unsigned roles = 0;
  if (RE2::PartialMatch(path, secret)) roles |= kSecret;
  if (RE2::PartialMatch(path, script)) roles |= kScript;
  // Without its extension, so that a dead link to /about.php is not taken for a console.
  if (RE2::PartialMatch((roles & kScript) != 0 ? path.substr(0, path.rfind('.')) : path, console)) {
    roles |= kConsole;
  }
  if (RE2::PartialMatch(path, never_linked)) roles |= kNeverLinked;
  if (RE2::PartialMatch(path, cms_login)) {
    return static_cast<uint8_t>(roles | kLogin | kCmsLogin | kNeverLinked);
  }
  if (engine::steps::is_call(path)) roles |= kCall;
  if (RE2::PartialMatch(path, login)) {
    roles |= kLogin;
  } else if ((roles & kCall) == 0 && RE2::PartialMatch(path, form) && !RE2::PartialMatch(path, back_office)) {
    roles |= kForm;
  }
  return static_cast<uint8_t>(roles);
}

// These send the password with every call, and some have a browser's name.
bool is_blog_client(std::string_view agent) {
  static const RE2 clients("(?i)wp-(android|iphone)|jetpack|wordpress/|live writer|marsedit|xml-?rpc");
  return RE2::PartialMatch(agent, clients);
}

}  // namespace

void flag_possible_acts(const Batch& batch, Buffer<uint8_t>& flags) {
  const Column& methods = batch[batch.schema().index_of("method")];
  const Column& statuses = batch[batch.schema().index_of("status")];
  const Code post = methods.dictionary->add("POST");
  flags.resize(batch.rows());
  for (Row row = 0; row < batch.rows(); ++row) {
    flags[row] = methods.codes[row] == post || statuses.integers[row] >= 400 ? 1 : 0;
  }
}

ActReader::ActReader(const Schema& rows)
    : method_(rows.index_of("method")),
      status_(rows.index_of("status")),
      path_(rows.index_of("path")),
      referer_(rows.find("referer")),
      user_agent_(rows.find("user_agent")) {}

std::span<const Acts> ActReader::read(const Batch& batch) {
  const Column& methods = batch[method_];
  const Column& paths = batch[path_];
  const Code post = methods.dictionary->add("POST");
  hidden_.follow(*paths.dictionary);
  roles_.follow(*paths.dictionary);
  hidden_.prefetch(paths.codes);
  acts_.assign(batch.rows(), 0);
  flag_possible_acts(batch, is_possible_);
  for (Row row = 0; row < batch.rows(); ++row) {
    const Code path = paths.codes[row];
    const bool is_post = methods.codes[row] == post;
    if (is_possible_[row] == 0 && hidden_.get(path, [&] {
          return static_cast<int8_t>(paths.text(row).starts_with(kHiddenFile));
        }) == 0) {
      continue;
    }
    const uint8_t roles = roles_.get(path, [&] { return roles_of(paths.text(row)); });
    if (roles != 0) acts_[row] = acts_of(batch, row, roles, is_post);
  }
  return acts_;
}

Acts ActReader::acts_of(const Batch& batch, Row row, uint8_t roles, bool is_post) const {
  const auto is = [&](uint8_t role) { return (roles & role) != 0; };
  const int64_t status = batch[status_].integers[row];
  const bool is_refused = status == 401 || status == 403;
  const bool is_missing = status == 404 || status == 444;
  const bool is_linked = referer_ && batch[*referer_].codes[row] != kNullCode;
  if (is(kCmsLogin) && user_agent_ && is_blog_client(batch[*user_agent_].text(row))) return 0;

  Acts acts = 0;
  const auto add = [&](Act act, bool holds) { acts |= holds ? bit_of(act) : Acts{0}; };
  // A secret's name that is served may be a file in a code browser.
  add(Act::probe,
      is(kSecret) && (status >= 400 || (!is_linked && batch[path_].text(row).starts_with(kHiddenFile))));
  add(Act::probe, is_missing && (is(kNeverLinked) || (is(kConsole) && !is_linked)));
  add(Act::missing_script, is_missing && is(kScript) && !is_linked);
  if (is_missing) return acts;
  // An API answers a good password with 200, so only its refusals count.
  add(Act::login, is_post && is(kLogin) && (!is(kCall) || is_refused));
  add(Act::cms_login, is_post && is(kCmsLogin));
  add(Act::form, is_post && is(kForm));
  add(Act::closed_form, is_refused && is(kForm));
  return acts;
}

}  // namespace logsmelt::detect
