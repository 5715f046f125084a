-- The pages that people read and that no search engine's or AI crawler fetched in the same period.
-- @parameter crawler TEXT = any: Only this crawler counts: a bot_name such as Googlebot, or search or ai
-- @keys path
-- @ranked
-- @classified paths, views
-- @visits
-- @uses bot_category
-- @empty crawlers fetched every page among them that people read. To ask about one crawler, use --crawler
SELECT {by} path, weighted_count(_weight) AS pageviews
FROM selected
WHERE is_page AND _kind = 'person' AND path NOT IN (
    SELECT path FROM history
    WHERE is_page AND {times} AND CASE {crawler}
        WHEN 'any' THEN bot_category IN ('search', 'ai')
        ELSE lower({crawler}) IN (lower(bot_name), bot_category)
    END
)
GROUP BY ALL
ORDER BY pageviews DESC, {by} path
