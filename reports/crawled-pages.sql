-- The pages that search engines' and AI crawlers fetched most often.
-- @keys path
-- @ranked
-- @classified paths, views
-- @visits
-- @uses bot_category
-- @empty none is from a search engine's or an AI crawler, and for a page that was served
SELECT {by} path, weighted_count(_weight) AS requests, array_to_string(list_sort(list(DISTINCT bot_name)), ', ') AS crawlers, max(ts) AS last_seen
FROM selected
WHERE is_page AND bot_category IN ('search', 'ai')
GROUP BY ALL
ORDER BY requests DESC, {by} path
