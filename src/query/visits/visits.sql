-- The view `_visits`. It joins the pieces of the visits that cross midnight.
WITH joined AS (
    SELECT
        client_ip, user_agent,
        min(COLUMNS('^(date|started_ms|country_code|country|province|city|isp|asn|as_name)$')),
        max(COLUMNS('^(ended_ms|is_bot)$')),
        max(date) AS last_date,
        sum(COLUMNS('^(requests|pageviews)$'))::BIGINT,
        arg_min(COLUMNS('^(kind|shown)$'), started_ms),
        min({{late: entry_is_no_page, ms: entry_ms, linked: entry_is_linked, path: entry_path, host: host, referer: referer}}) AS first_page,
        max({{early: exit_is_page, ms: exit_ms, linked: exit_is_linked, path: exit_path}}) AS last_page,
        min({{ms: tagged_ms, query: tagged_query}}) AS tagged
    FROM (
        SELECT *, count_if(NOT continues) OVER (PARTITION BY client_ip, user_agent ORDER BY started_ms) AS number
        FROM _pieces WHERE continues OR is_continued
    )
    GROUP BY client_ip, user_agent, number
)
SELECT
    client_ip, user_agent,
    make_timestamptz(started_ms * 1000) AS started_at,
    make_timestamptz(ended_ms * 1000) AS ended_at,
    requests, pageviews, entry_path, exit_path, host, country_code, country, province, city, isp,
    asn::UINTEGER AS asn,
    as_name, referer,
    query_value(tagged_query, 'utm_source') AS utm_source,
    query_value(tagged_query, 'utm_medium') AS utm_medium,
    query_value(tagged_query, 'utm_campaign') AS utm_campaign,
    query_value(tagged_query, 'utm_term') AS utm_term,
    query_value(tagged_query, 'utm_content') AS utm_content,
    kind,
    {reason} AS reason,
    date,
    _source(referer, host, tagged_query, user_agent) AS source,
    _channel(referer, host, tagged_query, user_agent) AS channel,
    search_words_of(referer) AS search_words,
    hash(client_ip, user_agent) AS _client,
    hash(client_ip, user_agent, started_ms) AS _visit,
    (ended_ms - started_ms) / 1000 AS _secs,
    coalesce(last_date, date) AS _last_date,
    is_bot AS _is_bot
FROM (
    FROM _pieces WHERE NOT continues AND NOT is_continued
    UNION ALL BY NAME
    SELECT
        * EXCLUDE (first_page, last_page, tagged),
        first_page.path AS entry_path,
        first_page.host AS host,
        first_page.referer AS referer,
        last_page.path AS exit_path,
        tagged.query AS tagged_query
    FROM joined
)
