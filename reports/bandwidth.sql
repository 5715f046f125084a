-- The bytes sent, by path. --by route or --by client gives those instead. bot_bytes went to named bots.
-- @keys path|route|client_ip
-- @ranked
-- @classified paths, clients
SELECT {by} {key}, _bytes AS bytes, percent(_bytes, sum(_bytes) OVER ()) AS percent, requests, _bytes // requests AS mean_bytes, bot_bytes
FROM (
    SELECT
        {by}
        {key},
        weighted_count(bytes) AS _bytes,
        weighted_count(_weight) AS requests,
        weighted_count(bytes, is_bot) AS bot_bytes
    FROM selected
    GROUP BY ALL
)
ORDER BY _bytes DESC, {by} {key}
