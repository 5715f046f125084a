-- Responses with a status of 500 or more, by route over time. requests counts all of the route's requests at that
-- time. cause is what the server's error log said most often about the route then, or else about no request.
-- @parameter step auto|minute|hour|day = auto: The time span of each row; auto is minutes for up to 6 hours, and hours for up to 7 days
-- @keys time, route
-- @classified routes
-- @uses route, route_of
-- @optional error_log: ts TIMESTAMPTZ, level VARCHAR, cause VARCHAR, path VARCHAR
-- @empty none has a status of 500 or more
WITH slots AS (
    SELECT {by} _slot(ts, _step({step}, {auto_step}, 'hour')) AS _slot, route, CASE WHEN status >= 500 THEN status END AS _failure, weighted_count(_weight) AS _count
    FROM selected
    GROUP BY ALL
),
failed AS (
    SELECT
        _slot_time(_slot, _step({step}, {auto_step}, 'hour')) AS time,
        {by}
        route,
        weighted_count(_count, _failure IS NOT NULL) AS failures,
        weighted_count(_count) AS requests,
        percent(failures, requests) AS error_percent,
        array_to_string(list_sort(list_distinct(list(_failure))), ', ') AS statuses
    FROM slots
    WHERE coalesce(route, '') IN (SELECT coalesce(route, '') FROM slots WHERE _failure IS NOT NULL)
    GROUP BY ALL
    HAVING failures > 0
),
causes AS MATERIALIZED (
    SELECT _time, _route, arg_min(cause, (-records, cause)) AS _cause
    FROM (
        SELECT _slot_time(_slot, _step({step}, {auto_step}, 'hour')) AS _time, _route, cause, sum(records) AS records
        FROM (
            SELECT _slot(ts, _step({step}, {auto_step}, 'hour')) AS _slot, route_of(path) AS _route, cause, count(*) AS records
            FROM error_log
            WHERE {times} AND _is_severe(level)
            GROUP BY ALL
        )
        GROUP BY ALL
    )
    GROUP BY ALL
)
SELECT failed.*, coalesce(own._cause, general._cause) AS cause
FROM failed
LEFT JOIN causes AS own ON own._time = time AND own._route = route
LEFT JOIN (FROM causes WHERE _route IS NULL) AS general ON general._time = time
ORDER BY time, failures DESC, {by} route
