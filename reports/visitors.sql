-- Who asked for pages: each kind of visit, by the most telling reason for it. Only the kind `person` counts as
-- visitors and pageviews in other reports. The view `visits` has every reason of every visit.
-- @keys kind, reason
-- @empty none is a page that was served; `report routes` has every request
-- @note a client counts under each reason that its visits have; `logsmelt report overview` counts it once
-- @classified clients
-- @visits
SELECT
    {by}
    _kind AS kind,
    _reason AS reason,
    count(DISTINCT _visitor) AS clients,
    weighted_count(_weight) AS pages
FROM classified
WHERE is_page
GROUP BY {by} _kind, _reason
ORDER BY {by} list_position(['person', 'unconfirmed', 'bot'], _kind), clients DESC, _reason
