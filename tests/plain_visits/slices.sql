-- What each client did in each slice of time. A slice is as long as the gap that ends a visit, so all its
-- requests belong to one visit, and only slices need to be sorted. A slice depends on its own day alone.
WITH typed AS (
    SELECT
        date, client_ip, user_agent, is_bot, host, method, path, query, status, referer, protocol,
        epoch_ms(ts) AS ms,
        is_page,
        concat(path, '?' || query) AS target,
        coalesce(method = 'POST', false) AS is_post,
        CASE
            WHEN is_bot OR path IS NULL THEN 0
            WHEN NOT regexp_matches(path, '(?i)\.(css|m?js|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|eot)($|[;!@])|/load-s\w+\.php$') THEN 0
            WHEN contains(path, 'favicon') OR contains(path, 'apple-touch-icon') OR suffix(path, '.ico') THEN 2
            ELSE 1
        END AS file_type
    FROM hits
),
-- An act is a request that the client chose to make, unlike those that a page makes for it.
acts AS (
    SELECT
        *,
        file_type = 0 AND NOT is_bot AND path IS NOT NULL AS is_act,
        CASE WHEN is_act AND (is_page OR is_post) THEN regexp_matches(path, {login}) ELSE false END AS at_login,
        CASE WHEN is_act AND (is_page OR is_post)
            THEN regexp_matches(path, {form}) AND NOT regexp_matches(path, {back_office}) ELSE false
        END AS at_form,
        CASE WHEN is_act AND NOT is_page AND referer IS NOT NULL
            THEN regexp_matches(path, '(piwik|matomo)\.php$|beacon|/(collect|rum|api/(event|send))$') ELSE false
        END AS is_beacon,
        CASE WHEN is_act AND NOT is_page THEN regexp_matches(path, {call}) ELSE false END AS is_call,
        CASE WHEN is_act AND referer IS NOT NULL THEN nullif(regexp_extract(referer, '^https?://[^/]*(/[^#]*)', 1), '') END AS came_from,
        CASE WHEN file_type = 0 AND NOT is_page AND status BETWEEN 300 AND 499 AND status NOT IN (302, 303, 304, 401)
            THEN (status >= 400 OR referer IS NULL) AND regexp_matches(path, {console}) ELSE false
        END AS misses_console,
        -- Many sites answer every path with 200, but a served file that has a link to it is in a code browser.
        CASE WHEN file_type = 0 AND (status >= 400 OR referer IS NULL)
            THEN coalesce(regexp_matches(path, {secret}), false) ELSE false
        END AS asks_secret
    FROM typed
)
SELECT
    date, client_ip, user_agent, is_bot,
    min(ms) AS first_ms,
    max(ms) AS last_ms,
    min(_pair_hash(host, NULL) & 4294967295) AS site,
    -- The earliest act wins, and the low bits say how it came about.
    min(ms * 8 + CASE
        WHEN NOT is_act OR is_call THEN NULL
        WHEN referer IS NULL THEN CASE WHEN path = '/' THEN {bare_front} ELSE 0 END
        WHEN regexp_matches(referer, '^https?://[\d.]+([:/]|$)') THEN {from_address}
        WHEN came_from = target AND target <> '/' THEN {from_itself}
        ELSE {from_link}
    END) AS entry,
    min(CASE WHEN is_post AND NOT is_call AND (at_login OR at_form OR came_from = target) THEN ms END) AS first_submit_ms,
    count(*)::INTEGER AS requests,
    count_if(is_page)::INTEGER AS pages,
    count_if(is_page AND (at_login OR at_form))::INTEGER AS form_pages,
    count_if(coalesce(status < 300 OR status = 304, true) AND method IS DISTINCT FROM 'HEAD')::INTEGER AS served,
    -- A scanner fetches single scripts too, to learn their versions, but sends no referer.
    sum(CASE WHEN file_type <> 1 OR status >= 400 THEN 0 WHEN referer IS NULL THEN 1 ELSE 3 END)::INTEGER AS asset_points,
    count_if(is_post AND at_login AND NOT is_call OR is_post AND suffix(path, 'xmlrpc.php'))::INTEGER AS logins,
    count_if(is_post AND at_form AND NOT at_login AND NOT is_call)::INTEGER AS forms,
    count_if(is_post AND (at_login OR at_form) AND status IN (302, 303))::INTEGER AS accepted,
    count_if(is_post AND is_act AND NOT is_call AND NOT is_beacon)::INTEGER AS posts,
    count_if(is_act AND NOT is_call AND NOT is_beacon AND status IN (400, 403, 404, 405))::INTEGER AS refused,
    count_if(asks_secret)::INTEGER AS secrets,
    count_if(misses_console AND NOT is_beacon AND (referer IS NULL OR (came_from = target) IS TRUE OR is_post))::INTEGER AS consoles,
    count_if(protocol = 'HTTP/1.0')::INTEGER AS old_protocol,
    bool_or(is_beacon) AS has_beacon,
    bool_or(is_call AND referer IS NOT NULL AND coalesce(status < 400, true)) AS has_call,
    bool_or(file_type = 2) AS has_icon,
    bool_or(status = 304 AND is_page) IS TRUE AS has_cache,
    bool_or(path = '/robots.txt') IS TRUE AS reads_robots,
    bool_or(host[1] BETWEEN '0' AND '9' AND rtrim(host, '0123456789.:') = '') IS TRUE AS by_address,
    -- Sets of paths, as Bloom filters of one word.
    bit_or(CASE WHEN is_page THEN 1::UBIGINT << (((_pair_hash(path, query)) & 4294967295) % 63) ELSE 0::UBIGINT END) AS viewed,
    bit_or(CASE WHEN is_page AND came_from <> target THEN 1::UBIGINT << (((_pair_hash(split_part(came_from, '?', 1), split_part(came_from, '?', 2))) & 4294967295) % 63) ELSE 0::UBIGINT END) AS left_by_link,
    bit_or(CASE WHEN is_act AND NOT is_call THEN
        (1::UBIGINT << (((_pair_hash(method, path)) & 4294967295) % 63)) | (1::UBIGINT << (((_pair_hash(method, path) >> 32) & 4294967295) % 63))
        ELSE 0::UBIGINT END) AS act
FROM acts
GROUP BY date, client_ip, user_agent, is_bot, ms // {gap}
