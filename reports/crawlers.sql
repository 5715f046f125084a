-- The clients that detection flagged, ordered by requests. The reason, kind and path come from the client's
-- latest verdict with the highest score; one that names a path is preferred. requests counts those made while
-- the client was flagged.
-- @reads verdicts: logsmelt ingest LOGS
-- @parameter lang en|zh-cn|both = en: The language of reasons; both adds the column reason_zh
-- @parameter kind all|crawling|guessing|probing|spam|flooding|impostor|unwanted|denied = all: Only this kind of abuse
-- @keys client
-- @ranked
-- @classified
WITH given AS (
    -- Verdicts of early versions lack these columns.
    FROM selected UNION ALL BY NAME SELECT NULL::VARCHAR AS kind, NULL::VARCHAR AS path, NULL::VARCHAR AS reason_zh WHERE false
),
flagged AS (
    SELECT
        {by}
        client,
        client_of(any_value(client_ip)) AS client_key,
        list_sort(list_distinct(list(flow))) AS flows,
        round(max(score), 1) AS score,
        min(ts) AS first_flagged,
        max(expires_at) AS banned_until,
        arg_max(struct_pack(reason, kind, path, reason_zh), (score, path IS NOT NULL, ts, flow, reason, path)) AS chosen
    FROM given
    WHERE {kind} IN ('all', coalesce(kind, 'crawling'))
    GROUP BY ALL
),
made AS (
    SELECT client_of(client_ip) AS client_key, weighted_count(_count) AS requests
    FROM (SELECT client_ip, weighted_count(_weight) AS _count FROM flagged_hits WHERE date BETWEEN {from} AND {to} GROUP BY ALL)
    GROUP BY ALL
)
SELECT
    {by} client, coalesce(made.requests, 0) AS requests, array_to_string(flows, ', ') AS flows, score, first_flagged, banned_until,
    CASE WHEN {lang} = 'zh-cn' THEN coalesce(reason_zh, reason) ELSE reason END AS reason,
    kind,
    COLUMNS(lambda name: name = 'path' OR (name = 'reason_zh' AND {lang} = 'both'))
FROM (SELECT COLUMNS(lambda name: name NOT IN ('chosen', 'kind', 'path')), unnest(chosen) FROM flagged)
LEFT JOIN made USING (client_key)
ORDER BY requests DESC, {by} client
