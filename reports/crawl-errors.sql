-- What search engines' and AI crawlers asked for and did not get: requests with a status of 400 or more.
-- @keys path, status
-- @ranked
-- @classified paths
-- @uses bot_category
-- @empty none is from a search engine's or an AI crawler, with a status of 400 or more
SELECT {by} path, status, weighted_count(_weight) AS requests, array_to_string(list_sort(list(DISTINCT bot_name)), ', ') AS crawlers, max(ts) AS last_seen
FROM selected
WHERE status >= 400 AND bot_category IN ('search', 'ai')
GROUP BY ALL
ORDER BY requests DESC, {by} path, status
