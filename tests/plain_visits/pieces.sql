-- The part of each visit that falls on one day, with its texts. Requests of one instant are ordered by their texts,
-- because the lake does not keep the order of rows.
SELECT
    _row.date AS date, client_ip, user_agent,
    min(ts) AS started_at,
    max(ts) AS ended_at,
    count(*) AS requests,
    count_if(is_page)::BIGINT AS pageviews,
    min({{late: NOT is_page, ts: ts, linked: referer IS NOT NULL, path: path, host: host, referer: referer}}) AS entry,
    max({{early: is_page, ts: ts, linked: referer IS NOT NULL, path: path}}) AS exit,
    min(CASE WHEN regexp_matches(query, {tagged}) THEN {{ts: ts, query: query}} END) AS tagged,
    arg_max(referer, epoch_ms(ts) * 1024 + CASE WHEN is_page THEN 0 ELSE 512 END + (hash(referer) % 512)::BIGINT) AS last_referer,
    {place}
    _visit.asn AS asn,
    _visit.as_name AS as_name,
    _visit.kind AS kind,
    _visit.shown AS shown,
    _visit.is_bot AS is_bot,
    _visit.continues AS continues,
    _visit.is_continued AS is_continued
FROM ({rows}) AS _row
JOIN (FROM _kinds WHERE {days} AND client % {parts} = {part}) AS _visit
    ON _visit.date = _row.date AND _visit.client = hash(client_ip, user_agent) AND epoch_ms(ts) BETWEEN first_ms AND last_ms
GROUP BY _row.date, client_ip, user_agent, first_ms, _visit.asn, _visit.as_name, _visit.kind, shown, _visit.is_bot, continues, is_continued
