-- What search engines' and AI crawlers did, by their user agents. pages counts the different pages that one fetched,
-- and coverage_percent is their share of those that people read. blocked counts 401, 403 and 429.
-- @keys bot_name, bot_category
-- @ranked
-- @classified paths
-- @visits
-- @empty none is from a search engine's or an AI crawler
WITH read AS MATERIALIZED (
    SELECT DISTINCT path AS _read FROM selected WHERE is_page AND _kind = 'person'
)
SELECT
    {by}
    bot_name,
    bot_category,
    weighted_count(_weight) AS requests,
    round(weighted_count(_weight) / (SELECT count(DISTINCT date) FROM history WHERE {times}), 1) AS requests_per_day,
    count(DISTINCT path) FILTER (is_page) AS pages,
    percent(count(DISTINCT _read) FILTER (is_page), (SELECT count(*) FROM read)) AS coverage_percent,
    weighted_count(_weight, status BETWEEN 300 AND 399 AND status <> 304) AS redirects,
    weighted_count(_weight, status IN (404, 410)) AS not_found,
    weighted_count(_weight, status IN (401, 403, 429)) AS blocked,
    weighted_count(_weight, status >= 500) AS server_errors,
    max(ts) AS last_seen
FROM selected
LEFT JOIN read ON _read = path
WHERE bot_category IN ('search', 'ai')
GROUP BY ALL
ORDER BY requests DESC, {by} bot_name, bot_category
