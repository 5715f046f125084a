-- Requests by route: a path with :id in place of its ids. error_percent is the share with a status of 500 or more.
-- Half of the requests took at most p50_secs, 95% p95_secs and 99% p99_secs, if the log has $request_time.
-- @keys route
-- @ranked
-- @classified paths
-- @uses route, path, request_time
-- @optional hits: request_time DOUBLE
-- @empty none has a path
WITH counted AS (
    -- There are few distinct durations, so percentiles are computed from their counts, which needs little memory.
    SELECT
        {by}
        route,
        request_time AS _secs,
        weighted_count(_weight) AS _count,
        weighted_count(_weight, status BETWEEN 400 AND 499) AS _refused,
        weighted_count(_weight, status >= 500) AS _failed,
        min(path) AS _example
    FROM selected
    WHERE route IS NOT NULL
    GROUP BY ALL
),
shares AS (
    SELECT
        *,
        sum(_count) OVER (PARTITION BY {by} route, _secs IS NULL ORDER BY _secs) / sum(_count) OVER (PARTITION BY {by} route, _secs IS NULL) AS _share
    FROM counted
)
SELECT
    {by}
    route,
    weighted_count(_count) AS requests,
    weighted_count(_refused) AS client_errors,
    weighted_count(_failed) AS server_errors,
    percent(server_errors, requests) AS error_percent,
    min(_secs) FILTER (_share >= 0.5) AS p50_secs,
    min(_secs) FILTER (_share >= 0.95) AS p95_secs,
    min(_secs) FILTER (_share >= 0.99) AS p99_secs,
    round(fsum(_secs * _count), 3) AS total_secs,
    min(_example) AS example
FROM shares
GROUP BY ALL
ORDER BY requests DESC, {by} route
