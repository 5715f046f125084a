#include "engine/steps/pages/step.h"

#include <algorithm>

#include "config/pattern.h"
#include "config/section.h"
#include "core/text.h"
#include "engine/steps/pages/paths.h"

namespace logsmelt::engine::steps {
namespace {

class Pages final : public Step {
 public:
  explicit Pages(const config::Section& pages)
      : prefixes_(pages.texts("asset_prefixes")),
        always_(patterns(pages.list("always"))),
        never_(patterns(pages.list("never"))) {
    for (const std::string& extension : pages.texts("asset_extensions")) {
      extensions_.push_back(lower_case(without_prefix(extension, ".")));
    }
    std::ranges::sort(extensions_);
  }

  [[nodiscard]] std::vector<std::string> reads() const override { return {"method", "status", "path"}; }
  [[nodiscard]] std::vector<std::string> writes() const override { return {"is_page"}; }
  [[nodiscard]] std::unique_ptr<StepState> start(const Schema& requests) const override;

  [[nodiscard]] bool is_page(std::string_view path) const {
    const auto matches = [&](const auto& pattern) { return RE2::PartialMatch(path, *pattern); };
    if (std::ranges::any_of(always_, matches)) return true;
    return !is_asset(path) && !is_call(path) && std::ranges::none_of(never_, matches);
  }

 private:
  using Patterns = std::vector<std::shared_ptr<const RE2>>;

  static Patterns patterns(std::span<const config::Setting> settings) {
    Patterns all;
    for (const config::Setting& setting : settings) all.push_back(config::compile_pattern(setting));
    return all;
  }

  [[nodiscard]] bool is_asset(std::string_view path) const {
    if (std::ranges::any_of(prefixes_, [&](const std::string& prefix) { return path.starts_with(prefix); })) {
      return true;
    }
    // Ignore the text after the extension in a.css;jsessionid=1, a.svg#icon or a.jpg!thumb.
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const std::string_view file = before_any(name, ";#!");
    const size_t dot = file.rfind('.');
    return dot != std::string_view::npos &&
           std::ranges::binary_search(extensions_, lower_case(file.substr(dot + 1)));
  }

  std::vector<std::string> prefixes_;
  Patterns always_;
  Patterns never_;
  std::vector<std::string> extensions_;
};

class PagesState final : public StepState {
 public:
  PagesState(const Pages& step, const Schema& requests)
      : step_(step),
        method_(requests.index_of("method")),
        status_(requests.index_of("status")),
        path_(requests.index_of("path")),
        is_page_(requests.index_of("is_page")) {}

  void run(StepContext& context) override {
    Batch& batch = context.requests();
    const Column& methods = batch[method_];
    const Column& paths = batch[path_];
    const Code get = methods.dictionary->add("GET");
    documents_.follow(*paths.dictionary);
    documents_.prefetch(paths.codes);
    for (Row row = 0; row < batch.rows(); ++row) {
      const int8_t page_for = documents_.get(paths.codes[row], [&] {
        return paths.codes[row] == kNullCode ? int8_t{0} : methods_of_page(paths.text(row));
      });
      const int method =
          (methods.codes[row] == get ? kGet : 0) | (methods.codes[row] == kNullCode ? kNone : 0);
      const int64_t status = batch[status_].integers[row];
      const bool served = (status >= 200 && status < 300 && status != 204) || status == 304;
      batch[is_page_].integers[row] = static_cast<int>((page_for & method) != 0) & static_cast<int>(served);
    }
  }

 private:
  static constexpr int kGet = 1;
  static constexpr int kNone = 2;

  // Some formats do not log the method. Only the path then tells a request from junk.
  [[nodiscard]] int8_t methods_of_page(std::string_view path) const {
    if (!step_.is_page(path)) return 0;
    return static_cast<int8_t>(path.starts_with('/') ? kGet | kNone : kGet);
  }

  const Pages& step_;
  size_t method_;
  size_t status_;
  size_t path_;
  size_t is_page_;
  Memo<int8_t> documents_{-1};
};

std::unique_ptr<StepState> Pages::start(const Schema& requests) const {
  return std::make_unique<PagesState>(*this, requests);
}

std::unique_ptr<Step> compile_pages(const config::Setting* section, std::vector<Schema>& tables) {
  tables.front().fields.push_back({.name = "is_page", .type = Type::boolean});
  return std::make_unique<Pages>(
      config::Section(section, {"asset_extensions", "asset_prefixes", "always", "never", "query_keys"}));
}

}  // namespace

StepKind pages_step() {
  return {.section = "pages", .compile = compile_pages, .fixed_columns = {"is_page"}};
}

}  // namespace logsmelt::engine::steps
