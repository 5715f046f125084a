-- Paths that got 404 or 410, and the pages that link to them most. Those with a link come first. Scanners' guesses
-- are set apart: they count only in scanner_requests, and `report probes` lists them.
-- @keys path
-- @ranked
-- @classified missing
-- @visits
-- @uses bot_category
-- @empty none got 404 or 410, or only scanners' guesses did, which `report probes` lists
WITH missing AS MATERIALIZED (
    SELECT {by} path, ts AS _ts, hash(client_ip, user_agent) AS _client, _link, _is_probe, _weight FROM _not_found('classified')
),
links AS (
    SELECT {by} path, _link, weighted_count(_weight) AS _count FROM missing WHERE NOT _is_probe AND _link IS NOT NULL GROUP BY ALL
),
parts AS (
    SELECT
        {by} path,
        weighted_count(_weight, NOT _is_probe) AS requests,
        count(DISTINCT _client) FILTER (NOT _is_probe) AS clients,
        max(_ts) FILTER (NOT _is_probe) AS last_seen,
        weighted_count(_weight, _is_probe) AS scanner_requests
    FROM missing
    GROUP BY ALL
    UNION ALL BY NAME
    SELECT
        {by} path,
        count(*) AS linking_pages,
        array_to_string(arg_min(_link, (-_count, _link), 3), ' ') AS linked_from
    FROM links
    GROUP BY ALL
)
SELECT
    {by}
    path,
    max(requests) AS requests,
    max(clients) AS clients,
    coalesce(max(linking_pages), 0) AS linking_pages,
    max(linked_from) AS linked_from,
    max(last_seen) AS last_seen,
    max(scanner_requests) AS scanner_requests
FROM parts
GROUP BY ALL
HAVING max(parts.requests) > 0
ORDER BY max(parts.linking_pages) IS NULL, requests DESC, {by} path
