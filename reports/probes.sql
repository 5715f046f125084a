-- The paths that scanners asked for and that are not there. `report broken-links` has the other 404s.
-- @keys path
-- @ranked
-- @classified missing
-- @visits
-- @uses bot_category
-- @empty none is a scanner's request that got 404 or 410
SELECT {by} path, weighted_count(_weight) AS requests, count(DISTINCT client_ip) AS ips, max(ts) AS last_seen
FROM _not_found('classified')
WHERE _is_probe
GROUP BY ALL
ORDER BY requests DESC, {by} path
