#include <fmt/format.h>

#include "core/text.h"
#include "engine/mask/digest.h"
#include "support.h"

namespace logsmelt {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kHook = R"(
  mask.mode = "md5"
  input.formats = "hook"
  [input.separated.hook]
  separator = "#CS#"
  fields = ["msec", "request_body", "remote_addr", "http_user_agent", "server_addr", "http_cookie", "pid"]
  last_is_optional = true
)";

Outcome::TextRow extracted(std::string_view column, std::string_view rule, std::string_view body) {
  const std::string toml = fmt::format(
      "{}[extract]\ncolumns.v = {}\nrules.r = {{ from = 'request_body', {} }}", kHook, column, rule);
  return run_lines(toml, {fmt::format("1700000000.000#CS#{}#CS#192.0.2.1#CS##CS##CS#a b#CS#1", body)})
      .hits.at(0);
}

std::string listed(std::string_view notation, std::string_view path, std::string_view body) {
  return extracted("'list'", fmt::format("as = '{}', take.v = \"{}\"", notation, path), body)["v"];
}

TEST(Separated, NeverBelievesAForgedAddress) {
  const std::vector<std::string> pieces{"#CS#", "#CS#", "#CS", "CS#", "#", "x y", "7", "203.0.113.99", "\n"};
  Random random(1);
  std::vector<std::string> lines;
  lines.reserve(20'000);
  for (int count = 0; count < 20'000; ++count) {
    lines.push_back(fmt::format("1700000000.000#CS#{}#CS#192.0.2.1#CS#{}#CS#10.0.0.1#CS#{}{}",
                                random.text(pieces, 7), random.text(pieces, 3), random.text(pieces, 3),
                                random.pick({"", "#CS#5"})));
  }
  Outcome outcome = run_lines(kHook, lines);
  EXPECT_GT(outcome.hits.size(), 2000);
  EXPECT_GT(outcome.rejects.size(), 2000);
  for (auto& hit : outcome.hits) ASSERT_EQ(hit["client_ip"], "\"192.0.2.1\"");
  for (auto& reject : outcome.rejects) ASSERT_EQ(reject["reason"], "\"ambiguous\"") << reject["record"];
}

TEST(Separated, KeepsLineBreaksAndSaysWhatIsWrong) {
  Outcome outcome =
      run_lines(kHook, {"1700000000.000#CS#a\r\nb\\n#CS#192.0.2.1#CS##CS##CS#\r\n",
                        "1700000000.000#CS##CS#nowhere#CS##CS##CS##CS#1", "1700000000.000#CS#a", "hello",
                        "1700000000.000" + join(std::vector<std::string>(200'000), "#CS#")});
  EXPECT_EQ(outcome.hits.at(0)["request_body"], R"("a\r\nb\\n")");
  std::vector<std::string> reasons;
  reasons.reserve(outcome.rejects.size());
  for (auto& reject : outcome.rejects) reasons.push_back(reject["reason"]);
  EXPECT_EQ(join(reasons, ""), R"("bad_address""truncated""format_mismatch""bad_address")");
}

TEST(Separated, GuardsAFormatStringToo) {
  Outcome outcome =
      run_lines("[input]\nescape = 'none'\nformats = '$msec||$request_body||$remote_addr||$http_user_agent'",
                {"1700000000.000||a||b||192.0.2.1||c", "1700000000.000||a||203.0.113.99||192.0.2.1||c"});
  EXPECT_EQ(outcome.hits.at(0)["request_body"], "\"a||b\"");
  EXPECT_EQ(outcome.rejects.at(0)["reason"], "\"ambiguous\"");
}

TEST(Extract, FollowsJsonPaths) {
  constexpr std::string_view kJson =
      R"( {"a": [{"b": 1.50}, {"b": "x\u00e9"}, {"c": {"b": true}}], "d e": [null, "y"]} )";
  EXPECT_EQ(listed("json", "$.a[*].b", kJson), R"(["1.50","xé"])");
  EXPECT_EQ(listed("json", "$..b", kJson), R"(["1.50","xé","true"])");
  EXPECT_EQ(listed("json", "a[-1].*.b", kJson), R"(["true"])");
  EXPECT_EQ(listed("json", "$['d e']", kJson), R"([null,"y"])");
  for (const char* nothing : {"$.a[3].b", "$.a[-4].b", "$.a.b", "$.a[2].c", "$.A"}) {
    EXPECT_EQ(listed("json", nothing, kJson), "null") << nothing;
  }
  for (const char* bad :
       {R"({"a": 1} x)", R"({"a": 1, "b": tru})", R"({"a": 1, "b": 01})", R"({"a": 1,})", "1"}) {
    EXPECT_EQ(listed("json", "a", bad), "null") << bad;
  }
  for (const char* path : {"$.a[?(@.b)]", "$.a[0:2]", "$.", "$['a", "/a/b"}) {
    EXPECT_THAT(error_of([&] { listed("json", path, "{}"); }), HasSubstr("JSONPath")) << path;
  }
}

// A predicate that is always true makes a path go through the XPath engine.
TEST(Extract, PathsOfPlainNamesSelectWhatXPathDoes) {
  constexpr std::string_view kXml =
      "<a><b>1<a><b>2</b><c><b>3</b></c></a></b><x:b>4</x:b><c>5</c><b>6</b></a>";
  for (const std::string path : {"//b", "//a/b", "//a/b/a/b", "//c/b", "//a", "//b/b", "//d"}) {
    EXPECT_EQ(listed("xml", path, kXml), listed("xml", path + "[true()]", kXml)) << path;
  }
  EXPECT_EQ(listed("xml", "//a/b", kXml), R"(["1","2","6"])");
}

TEST(Extract, ReadsPairsAndXml) {
  EXPECT_EQ(listed("form", "a[]", "a%5B%5D=1+2&b&a[]=50%&a[]=%E5%8C%97%4"), R"(["1 2","50%","北%4"])");
  EXPECT_EQ(listed("url", "a", "/a=0&a=0?a=1#a=2"), R"(["1"])");
  EXPECT_EQ(listed("url", "a", "#"), "null");
  EXPECT_EQ(listed("cookie", "a", R"(xa=0; a="1+%32=" ;A=3)"), R"(["1+%32="])");
  constexpr std::string_view kXml =
      "\xEF\xBB\xBF<?xml version='1.0' encoding='GBK'?>\n<r xmlns='u'><a k='1'> x &lt; "
      "<![CDATA[y]]></a><a/></r>\n";
  EXPECT_EQ(listed("xml", "/r/a", kXml), R"(["x < y",null])");
  EXPECT_EQ(listed("xml", "//@k", kXml), R"(["1"])");
  for (const char* bad : {"<a>1</a><a>2</a>", "<a>1</a>x", "x<a>1</a>", "<a>1</b>"}) {
    EXPECT_EQ(listed("xml", "//a", bad), "null") << bad;
  }
}

TEST(Extract, MasksASecretWhereItStands) {
  const auto check = [](std::string_view rule, std::string_view body, std::string_view clear,
                        std::string_view masked) {
    const std::string token = engine::mask::md5_token(clear);
    Outcome::TextRow row = extracted("{ secret = true }", rule, body);
    EXPECT_EQ(row["v"], '"' + token + '"') << body;
    std::string shown = row["request_body"];
    for (size_t at = shown.find(token); at != std::string::npos; at = shown.find(token)) {
      shown.replace(at, token.size(), "T");
    }
    EXPECT_EQ(shown, masked);
  };
  check("as = 'form', take.v = 'n'", "a=%41&n=A+B%26&b=A", "A B&", R"("a=%41&n=T&b=A")");
  check("as = 'json', take.v = 'n'", R"({"n": "a\"\\", "n": "a\"\\"})", "a\"\\",
        R"("{\"n\": \"T\", \"n\": \"T\"}")");
  check("as = 'json', take.v = 'n'", R"({"n": -1.5e3})", "-1.5e3", R"("{\"n\": \"T\"}")");
  check("as = 'json', take.v = 'n'", R"({"n": "11010519491231002x"})", "11010519491231002X",
        R"("{\"n\": \"T\"}")");
  check("as = 'json', form_field = 'j', take.v = 'n'", "a=1&j=%7B%22n%22%3A+%22A+%E5%8C%97%22%7D", "A 北",
        R"("a=1&j=%7B%22n%22%3A+%22T%22%7D")");
  check("as = 'xml', take.v = '//@n'", "<a n='A&amp;\"B' m='A'/>", "A&\"B", R"("<a n='T' m='A'/>")");
  check("as = 'xml', take.v = '/a'", "<a>\n <![CDATA[A<B]]>\n</a>", "A<B", R"("<a>\n <![CDATA[T]]>\n</a>")");
  EXPECT_EQ(extracted("{ secret = true }", "as = 'json', take.v = 'n'",
                      R"({"n": {"a": ["A"], "b": null}})")["request_body"],
            fmt::format(R"("{{\"n\": {{\"a\": [\"{}\"], \"b\": null}}}}")", engine::mask::md5_token("A")));
}

TEST(Steps, NameTheirMistakes) {
  const auto error_in = [](std::string_view toml) { return error_of([&] { run_lines(toml, {}); }); };
  EXPECT_THAT(error_in("lists.path = []"), HasSubstr("`path` is already a column"));
  EXPECT_THAT(error_in("lists.a = ['10.0.0.0/33']"), HasSubstr("not an address or a network"));
  EXPECT_THAT(error_in("classify.a.rules = []"), HasSubstr("has no `default`"));
  EXPECT_THAT(error_in("[classify.a]\ndefault.kind = ''\nrules = { set.knid = 'x' }"),
              HasSubstr("did you mean `kind`"));
  EXPECT_THAT(
      error_in("[extract]\ncolumns.who = 'text'\nrules.r = { from = 'query', as = 'form', take.whom = 'a' }"),
      HasSubstr("did you mean `who`"));
  EXPECT_THAT(error_in("[extract]\ncolumns.a.secret = true\nrules.r = { from = 'query', as = 'xml', take.a = "
                       "'string(/a)' }"),
              HasSubstr("must select elements"));
  EXPECT_THAT(
      error_in("message.m = { separator = ',', fields = [{ object = { key = 'a', column = 'path' } }] }"),
      HasSubstr("a JSON field cannot be used with"));
}

}  // namespace
}  // namespace logsmelt
