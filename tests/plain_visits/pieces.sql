-- The texts of each visit. Requests of one instant are ordered by their texts, because the lake does not keep the order
-- of rows.
SELECT
    client, first_ms, last_ms, kind, shown,
    count(*) AS requests,
    count_if(is_page)::BIGINT AS pageviews,
    min({{late: NOT is_page, ts: ts, linked: referer IS NOT NULL, path: path, host: host, referer: referer}}) AS entry,
    max({{early: is_page, ts: ts, linked: referer IS NOT NULL, path: path}}) AS exit,
    min(CASE WHEN contains(query, 'utm_') THEN {{ts: ts, query: query}} END) AS tagged,
    min(country) AS country
FROM hits
JOIN _kinds ON client = _pair_hash(client_ip, user_agent) AND epoch_ms(ts) BETWEEN first_ms AND last_ms
GROUP BY client, first_ms, last_ms, kind, shown
