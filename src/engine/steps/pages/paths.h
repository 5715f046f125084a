// What a path says about a request. The step `pages`, detection and visits share these definitions. The
// patterns are in RE2's syntax.
#pragma once

#include <string>
#include <string_view>

namespace logsmelt::engine::steps {

// Whether it is an API call, a socket, a beacon or a data file. These are neither pages nor a page's assets.
bool is_call(std::string_view path);
// The names that is_call() looks for, as one text. Stored results that depend on them keep its hash.
std::string call_names();

// Files that no page links to, and that hold secrets if they exist. A name that goes on with a hyphen
// is an article's title, as in /blog/wp-config-tips, so these patterns do not match it.
constexpr std::string_view kSecretPattern =
    R"((?i)/\.(env|git|svn|hg|aws|ssh|docker|htpasswd|bash_history|npmrc|DS_Store|vscode)([/._-]|$)|)"
    R"(/(wp-config|id_rsa|sftp-config|eval-stdin)([.~]|$)|/etc/passwd|\.\.(/|%2f)\.\.|%2e%2e(/|%2f)|)"
    R"(^/+(backup|db|database|dump|www|wwwroot|web)\.(sql|rar|zip|tar\.gz)$|\.php\.(bak|old|save|swp)$)";

// Consoles and scripts that scanners look for. Asking for one is a probe only if it is not there, because a
// site that has it has users for it.
constexpr std::string_view kConsolePattern =
    R"((?i)/(phpmyadmin[\d._-]*|pma|myadmin|adminer|actuator|solr|jenkins|geoserver|boaform|cgi-bin|hnap1|webui|)"
    R"(manager/html|console|jmx-console|web-console|invoker|druid|nacos|owa|_ignition|_profiler|telescope|)"
    R"(server-status|wp-admin|wp-includes/wlwmanifest|administrator|vendor/phpunit)([/.]|$)|)"
    R"(\.(php\d?|aspx?|jsp|cgi|action|sql|bak|ini|cfg|conf|ya?ml|env)$|/(config|credentials|secrets|env)\.json$)";

// Where a POST is an attempt to log in.
constexpr std::string_view kLoginPattern =
    R"((?i)log[io]n|(^|[^a-z])log[-_][io]n|sign[-_]?in|xmlrpc|passw|^/+administrator/+(index\.php)?$|j_security_check)";

// Where a POST sends a message or makes an account.
constexpr std::string_view kFormPattern =
    R"((?i)regist|sign[-_]?up|contact|kontakt|comment|guestbook|feedback|subscribe|newsletter|enquir|inquir|)"
    R"(trackback|/node/add)";

// Such a path is not a form, whatever its name. The people who run a site work on its comments all day.
constexpr std::string_view kBackOfficePattern = "(?i)admin|manage|edit|delete|search|unsub|registry";

}  // namespace logsmelt::engine::steps
