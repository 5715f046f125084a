#include "engine/mask/masker.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/byte_search.h"
#include "core/text.h"
#include "engine/mask/bank_cards.h"
#include "engine/mask/call_arguments.h"
#include "engine/mask/cut_values.h"
#include "engine/mask/emails.h"
#include "engine/mask/international_phones.h"
#include "engine/mask/json_numbers.h"
#include "engine/mask/jwts.h"
#include "engine/mask/labelled_values.h"
#include "engine/mask/named_values.h"
#include "engine/mask/numbers.h"
#include "engine/mask/url_passwords.h"

namespace logsmelt::engine::mask {
namespace {

constexpr std::string_view kRedacted = "***";

std::string mask_partially(const Finding& finding) {
  std::string value = finding.value;
  const auto hide = [&](size_t front, size_t back) {
    std::fill(value.begin() + static_cast<ptrdiff_t>(front), value.end() - static_cast<ptrdiff_t>(back), '*');
    return value;
  };
  switch (finding.kind) {
    case Finding::Kind::phone:
      return value.size() >= 11 ? hide(3, 4) : hide(0, 2);
    case Finding::Kind::bank_card:
      return hide(value.size() >= 15 ? 6 : 0, 4);
    case Finding::Kind::id_number:
      return hide(6, value.size() == 18 ? 4 : 3);
    case Finding::Kind::email:
      return value.substr(0, value[1] == '@' || (value[0] & 0x80) != 0 ? 0 : 1)
          .append(kRedacted)
          .append(value, value.find('@'));
    default:
      return std::string(kRedacted);
  }
}

// Whether the text has a run of eleven digits or group separators.
bool may_hold_number(std::string_view text) {
  return any_run<11>(
      text, [](SixteenBytes c) { return ((c >= '0') & (c <= '9')) | (c == '-') | (c == '+') | (c == ' '); });
}

// An e-mail address and a password in a URL have an @, and an international phone number begins with a plus.
bool may_hold_contact(std::string_view text) {
  return any_pair(text, [](SixteenBytes c, SixteenBytes next) {
    return (c == '@') | ((c == '+') & (next > '0') & (next <= '9'));
  });
}

// Sizes of 13 to 18 GiB have the form of a Chinese mobile number.
bool is_size_in_bytes(std::string_view digits, std::string_view after) {
  constexpr int64_t kGibibyte = int64_t{1} << 30;
  return parse_digits(digits).value_or(1) % kGibibyte == 0 || after.starts_with(" bytes");
}

}  // namespace

std::optional<std::string_view> Masker::mask(std::string_view text, Content content, const Context& context) {
  findings_.clear();
  for (const SecretSpan& secret : context.secrets) {
    findings_.push_back({.kind = Finding::Kind::secret,
                         .begin = secret.begin,
                         .end = secret.end,
                         .value = normalised(secret.value)});
  }
  decoded_.decode(text);
  for (Finding& finding : findings_) {
    finding.begin = decoded_.position(finding.begin);
    finding.end = decoded_.position(finding.end);
  }
  if (rules_.mode != MaskMode::off && content != Content::address) find(content, context);
  if (rules_.truncation.active() && (content == Content::address || content == Content::with_addresses)) {
    find_addresses(decoded_.text(), rules_.truncation, findings_);
  }
  if (!skipped_tokens_.empty()) drop_skipped_tokens();
  if (findings_.empty()) return std::nullopt;
  merge_overlaps();
  replace_findings(text);
  return out_;
}

// The order matters: of two findings with the same range, the first gives the token.
void Masker::find(Content content, const Context& context) {
  const std::string_view text = decoded_.text();
  const bool has_number = may_hold_number(text);
  const bool has_contact = may_hold_contact(text);
  if (has_number) {
    const size_t first = findings_.size();
    if (rules_.phones) find_phones(text, findings_);
    if (rules_.id_numbers) find_id_numbers(text, findings_);
    if (rules_.bank_cards) find_bank_cards(text, findings_);
    drop_ordinary_numbers(first, context.name);
  }
  // An e-mail address in a user agent is the contact address of a crawler, so it is kept.
  if (has_contact && rules_.emails && content != Content::agent) find_emails(text, findings_);
  const bool is_reject = kind_ == TextKind::reject && content == Content::with_addresses;
  if ((has_contact || is_reject) && (rules_.credentials || kind_ == TextKind::error_message)) {
    find_url_passwords(decoded_, is_reject, findings_);
  }
  find_by_names(context);
  if (!rules_.patterns.empty()) find_patterns();
  if (has_contact && rules_.phones) find_international_phones(decoded_, findings_);
  if (kind_ == TextKind::error_message) {
    find_call_arguments(text, findings_);
    if (rules_.id_numbers) find_cut_id_numbers(text, findings_);
  }
  if (is_reject) find_cut_values(text, rules_, findings_);
}

void Masker::find_by_names(const Context& context) {
  const std::string_view text = decoded_.text();
  const TrigramFilter::Groups groups = rules_.names.groups_in(text);
  if ((groups & ~kNamelessTokens) != 0) {
    if (may_hold_named_value(text)) find_named_values(decoded_, rules_.names, context.path, findings_);
    if (may_hold_labelled_value(text)) find_labelled_values(decoded_, rules_.names, findings_);
  }
  if ((groups & kNamelessTokens) != 0) {
    find_jwts(text, findings_);
    find_links(text, findings_);
  }
  if (context.path == PathKind::link) find_link_parameters(text, 0, findings_);
  if (!context.is_named) return;
  if (auto finding =
          judge_value(rules_.names.kind_of(context.name), text, 0, context.path != PathKind::other)) {
    findings_.push_back(std::move(*finding));
  }
}

// Looks at the findings from `first` on.
void Masker::drop_ordinary_numbers(size_t first, std::string_view own_name) {
  const std::string_view text = decoded_.text();
  const auto is_ordinary = [&](const Finding& number) {
    if (number.kind == Finding::Kind::id_number || number.end - number.begin != number.value.size()) {
      return false;
    }
    const std::string_view name = number.begin == 0 ? own_name : name_of_value(text, number.begin);
    if (number.kind == Finding::Kind::bank_card) return is_quantity_name(name) || is_serial_name(name);
    return is_size_in_bytes(number.value, text.substr(number.end)) || is_quantity_name(name);
  };
  findings_.erase(
      std::remove_if(findings_.begin() + static_cast<ptrdiff_t>(first), findings_.end(), is_ordinary),
      findings_.end());
}

// If a pattern has a group, only the first group is masked.
void Masker::find_patterns() {
  const std::string_view text = decoded_.text();
  for (const auto& pattern : rules_.patterns) {
    std::array<std::string_view, 2> groups;
    const int wanted = std::min(pattern->NumberOfCapturingGroups(), 1);
    size_t from = 0;
    while (from < text.size() &&
           pattern->Match(text, from, text.size(), RE2::UNANCHORED, groups.data(), wanted + 1)) {
      from = std::max(from + 1, static_cast<size_t>(groups[0].end() - text.begin()));
      const std::string_view value = groups[static_cast<size_t>(wanted)];
      if (value.empty()) continue;
      const auto begin = static_cast<size_t>(value.begin() - text.begin());
      findings_.push_back({.kind = Finding::Kind::secret,
                           .begin = begin,
                           .end = begin + value.size(),
                           .value = std::string(value)});
    }
  }
}

void Masker::skip_tokens(std::string_view tokens) {
  skipped_tokens_.clear();
  if (tokens.empty()) return;
  for (const std::string_view token : split(tokens, ' ')) skipped_tokens_.emplace_back(token);
}

void Masker::drop_skipped_tokens() {
  const std::string_view text = decoded_.text();
  std::erase_if(findings_, [&](const Finding& finding) {
    return std::ranges::any_of(skipped_tokens_, [&](const std::string& token) {
      if (finding.is_by_shape && text.substr(finding.begin, finding.end - finding.begin).contains(token)) {
        return true;
      }
      return text.find(token, finding.end - std::min(finding.end, token.size())) <= finding.begin;
    });
  });
}

std::string Masker::tokens() const {
  std::set<std::string> distinct;
  for (const Finding& finding : findings_) {
    if (finding.kind != Finding::Kind::address) distinct.insert(finding.value);
  }
  return join(std::vector(std::from_range, distinct), " ");
}

// Each byte is replaced once, so a token is never hashed again. If two findings cover the same text, the one
// found first wins, so a phone number gets the same token whether or not its parameter has a secret name.
void Masker::merge_overlaps() {
  if (findings_.size() == 1) return;
  std::ranges::stable_sort(findings_, [](const Finding& a, const Finding& b) {
    return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
  });
  size_t kept = 0;
  for (size_t next = 1; next < findings_.size(); ++next) {
    Finding& last = findings_[kept];
    Finding& finding = findings_[next];
    if (finding.begin >= last.end) {
      if (++kept != next) findings_[kept] = std::move(finding);
    } else if (finding.end > last.end) {
      last.value += decoded_.text().substr(last.end, finding.end - last.end);
      last.end = finding.end;
      last.kind = Finding::Kind::secret;
    } else if (finding.kind == Finding::Kind::secret && finding.begin == last.begin &&
               finding.end == last.end) {
      // A card number that is a password has the token of a password, separators and all.
      if (last.kind == Finding::Kind::bank_card) last.value = std::move(finding.value);
      last.kind = finding.kind;  // `partial` mode must hide all of a password that looks like a phone number
    }
  }
  findings_.resize(kept + 1);
}

void Masker::replace_findings(std::string_view original) {
  JsonNumbers json(decoded_, original);
  out_.clear();
  size_t copied = 0;
  for (Finding& finding : findings_) {
    // A token that replaces a JSON number needs quotes to keep the JSON valid.
    const std::string quote = json.quote_for(finding);
    const size_t begin = std::max(copied, decoded_.origin(finding.begin));
    finding.value = token_for(finding);
    out_.append(original.substr(copied, begin - copied)).append(quote).append(finding.value).append(quote);
    copied = std::max(begin, decoded_.origin(finding.end));
  }
  out_ += original.substr(copied);
}

std::string Masker::token_for(const Finding& finding) {
  if (finding.kind == Finding::Kind::address) return finding.value;
  switch (rules_.mode) {
    case MaskMode::hmac:
      if (!hmac_) hmac_.emplace(rules_.key.bytes);
      return hmac_->token(finding.value);
    case MaskMode::md5:
      return md5_token(finding.value);
    case MaskMode::partial:
      return mask_partially(finding);
    default:
      return std::string(kRedacted);
  }
}

std::string Masker::mask_secret(std::string_view value) {
  if (std::ranges::contains(skipped_tokens_, value)) return std::string(value);
  return token_for(
      {.kind = Finding::Kind::secret, .begin = 0, .end = value.size(), .value = normalised(value)});
}

// A secret that is a phone number, an ID or an e-mail address gets the same token as it does anywhere else.
std::string Masker::normalised(std::string_view secret) {
  decoded_.decode(secret);
  const std::string_view text = decoded_.text();
  Findings found;
  find_phones(text, found);
  find_id_numbers(text, found);
  find_emails(text, found);
  const bool is_whole = !found.empty() && found[0].begin == 0 && found[0].end == text.size();
  return is_whole ? found[0].value : std::string(text);
}

}  // namespace logsmelt::engine::mask
