#include "engine/steps/agents/vocabulary.h"

#include <algorithm>

namespace logsmelt::engine::steps::agents {
namespace {

struct Group {
  Trait trait;
  std::string_view words;
};

// Words are separated by commas. Keyword explains ^ and $.
constexpr auto kGroups = std::to_array<Group>({
    {.trait = Trait::kRobot,
     .words = "bot$,bots$,spider,crawl,scraper,scraping,slurp,headless,phantomjs,slimerjs,webdriver,"
              "htmlunit,jsdom,prerender,synthetic,uptime,healthcheck,linkcheck,fetcher,indexer,archiver,"
              "harvester,validator,^monitoring,webhook,subscribers,devtools,playwright,puppeteer,selenium,"
              "unfurl,prefetch,pagespeed,sitemap,^rss,linkpreview,urlpreview,爬虫,蜘蛛"},
    {.trait = Trait::kPayload,
     .words = "<script,<?php,<?=,${jndi,${${,() {,(select,union select,sleep(,waitfor delay,../,"
              "/etc/passwd"},
    {.trait = Trait::kAutomation,
     .words = "scan,check$,checker,checks$,monitor,probe,prober,audit,inspect,analyz,analys,analytics,"
              "verif,validat,^test$,tester,testing,benchmark,measur,survey,research,observ,watcher,"
              "watchdog,detect,classif,fetch,extract,collect,harvest,grabber,parser,archiv,^index,preview,"
              "thumbnail,screenshot,snapshot,capture,render,convert,generator,optimizer,resolver,"
              "downloader,copier,aggregat,^feed,^seo$,^ping$,^cron$,daemon,worker,automat,proxy,preload,"
              "warmer,^cache$,^cdn$,^api$,^tool$,^tools$,security,vulnerab,pentest,insights,metrics,"
              "^agent$,^service$,^google$,speedtest,^pdf$,topdf,toimage,lighthouse,-user/,^mirror,"
              "^importer,^exporter,^lookup,^stats$,^status$"},
    {.trait = Trait::kLibrary,
     .words = "python,^java/,^perl$,^ruby$,^php$,^node$,nodejs,golang,powershell,curl$,^wget,httpclient,"
              "http-client,http client,http_client,winhttp,urllib,^requests$,^grpc"},
    {.trait = Trait::kDevice,
     .words = "android,^adr$,dalvik/,iphone,ipad,ipod,^ios$,cfnetwork/,watchos,tvos,appletv,visionos,"
              "harmony,^ohos$,arkweb,yunos,kaios,tizen,webos,web0s,windows phone,windows ce,blackberry,"
              "^bb10,playbook,symbian,symbos,series40,series60,^s60,midp,j2me,^brew$,^maui$,^wap$,^bada$,"
              "meego,maemo,sailfish,palmos,(mobile;,(tablet;,kindle,smarttv,smart-tv,hbbtv,googletv,^roku,"
              "crkey,^dtv$,playstation,nintendo,xbox,^upnp/,[fban/,^nokia,^samsung-,sonyericsson,docomo,"
              " silk/, okhttp/,alamofire,cldc,mmp/,^lg-,^mot-,^htc,^zte,^alcatel,stagefright,exoplayer,"
              "cronet"},
    {.trait = Trait::kDesktop,
     .words = "windows,^win32,^win64,^win9,^winnt,^win10,^win11,macintosh,mac os,macos,mac_p,^cros$,"
              "fuchsia,amiga,morphos,^beos,haiku,os/2,risc os"},
    {.trait = Trait::kUnix, .words = "^x11,linux,bsd$,sunos,^unix,cygwin,ubuntu,wayland"},
    {.trait = Trait::kEngine,
     .words = "applewebkit,^gecko,khtml,trident/,^msie,presto/,goanna/,^servo/,firefox/,^chrome/,^safari"},
    {.trait = Trait::kBrowser,
     .words = "^opera$,^lynx/,^links (,elinks,^w3m/,^dillo/,netsurf,konqueror,netfront,positive/,^icab,"
              "mosaic,ucweb,ucbrowser,qqbrowser,up.browser,obigo,ladybird,micromessenger,^ms-office,"
              "microsoft office,microsoft outlook,outlook-,thunderbird,browser/,navigator/,^vlc/,^kodi/,"
              "^mpv$,nsplayer,applecoremedia,quicktime"},
    {.trait = Trait::kEmbedded,
     .words = "; wv),webview,embedded,version/4.0 chrome,micromessenger,aliapp,dingtalk,baiduboxapp,"
              "^electron/,[fb,^instagram"},
});

// Words that contain one of the keywords above by accident.
constexpr auto kLookalikes =
    std::to_array<std::string_view>({"cubot", "user-agent", "user agent", "user_agent", "useragent"});

bool ends_in_lookalike(std::string_view lower) {
  return std::ranges::any_of(kLookalikes, [lower](std::string_view word) { return lower.ends_with(word); });
}

}  // namespace

Vocabulary::Vocabulary() {
  for (const Group& group : kGroups) {
    for (std::string_view rest = group.words; !rest.empty();) {
      words_.emplace_back(Keyword::parse(take_until(rest, ',')), group.trait);
      index_.add(words_.back().keyword.text);
    }
  }
}

Traits Vocabulary::read(std::string_view agent, std::string_view lower) const {
  Traits traits;
  index_.scan(lower, [&](std::size_t id, std::size_t at) {
    const Word& word = words_[id];
    const std::size_t end = at + word.keyword.text.size();
    if (!traits.has(word.trait) && word.keyword.fits(agent, at) && !ends_in_lookalike(lower.substr(0, end))) {
      traits.note(word.trait, {.begin = at, .end = end});
    }
  });
  return traits;
}

}  // namespace logsmelt::engine::steps::agents
