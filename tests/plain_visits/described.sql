-- The new slices, with numbers in place of their texts, and with what their agents, their networks and the rest
-- of their day say about them.
WITH versions AS (
    SELECT
        user_agent,
        try_cast(regexp_extract(user_agent, 'Chrome/(\d+)', 1) AS INTEGER) AS chrome,
        try_cast(regexp_extract(user_agent, 'Firefox/(\d+)', 1) AS INTEGER) AS firefox,
        try_cast(regexp_extract(user_agent, 'MSIE (\d+)', 1) AS INTEGER) AS explorer,
        try_cast(regexp_extract(user_agent, 'Version/(\d+).* Safari/', 1) AS INTEGER) AS safari
    FROM (SELECT DISTINCT user_agent FROM _new_slices WHERE NOT is_bot)
),
agents AS (
    SELECT
        user_agent,
        -- The year in which its version was replaced, from the browsers' release schedules.
        CASE
            WHEN chrome >= 94 THEN 2021.8 + (chrome - 94) / 11.7
            WHEN chrome IS NOT NULL THEN 2010.9 + (chrome - 7) / 8.05
            WHEN firefox >= 74 THEN 2020.3 + (firefox - 74) / 12.6
            WHEN firefox IS NOT NULL THEN 2011.6 + (firefox - 5) / 8
            WHEN explorer IS NOT NULL THEN CASE WHEN explorer <= 7 THEN 2010 ELSE 2014 END
            WHEN safari BETWEEN 1 AND 18 THEN 2007.7 + safari
        END::FLOAT AS agent_year,
        -- Phones and apps keep an old engine for years, and so do the Chinese browsers.
        regexp_matches(user_agent, 'Mobile|Android|MicroMessenger|QQBrowser|MetaSr|360[SE]E|UBrowser|Electron') AS ages_slowly,
        regexp_matches(user_agent, '^(Mozilla|Opera)/') AS is_browser
    FROM versions
),
slices AS MATERIALIZED (
    SELECT
        s.* EXCLUDE (client_ip, user_agent),
        _pair_hash(client_ip, user_agent) AS client,
        hash(client_of(client_ip)) AS address,
        hash(client_ip) AS interface,
        hash(user_agent) AS agent,
        coalesce((year(date) + dayofyear(date) / 366 - agent_year) / CASE WHEN ages_slowly THEN 2.5 ELSE 1 END, 0)::FLOAT AS agent_age,
        coalesce(is_browser, false) AS is_browser,
        asset_points >= 3 OR has_beacon AS renders,
        asn,
        as_name,
        use IS NOT DISTINCT FROM 'hosting' AS is_hosted,
        use IS NOT DISTINCT FROM 'proxy' AND asn IS NOT NULL OR client_ip IS NULL AS is_relayed,
        use IS NOT DISTINCT FROM 'proxy' AND asn IS NULL AS is_private
    FROM _new_slices AS s
    LEFT JOIN agents USING (user_agent)
    LEFT JOIN _networks USING (client_ip)
),
clients AS MATERIALIZED (
    SELECT
        date, client, address, interface, is_browser, is_relayed, is_private,
        min(first_ms) AS day_first_ms,
        bool_or(renders) AS day_renders,
        bool_or(asset_points >= 3) AS day_assets,
        bool_or(viewed & left_by_link <> 0) AS day_browses,
        -- Nothing speaks against it, so it shows what this site's readers are like.
        is_browser AND bool_or(pages > form_pages)
            AND bool_and(logins + forms + secrets + consoles + refused = 0 AND agent_age < 4) AS is_plausible
    FROM slices
    GROUP BY date, client, address, interface, is_browser, is_relayed, is_private
),
-- An office shares an address among a few people. A proxy's address stands for anyone at all. A host that
-- changes its address within an IPv6 network is neither.
addresses AS (
    SELECT
        date, address,
        count_if(day_renders OR day_browses) >= 3 AS is_shared,
        count_if(is_browser)::INTEGER AS agents,
        bool_or(is_relayed) OR count(*) >= 10 * count(DISTINCT interface) AND count_if(is_plausible) >= 3
            AND (bool_or(is_private) OR count(*) >= 0.8 * sum(count(*)) OVER (PARTITION BY date)) AS is_proxy
    FROM clients
    GROUP BY date, address
),
-- An address can change between a page and its assets. The agent and the network do not.
orphans AS (
    SELECT DISTINCT date, agent, asn, first_ms // 20000 - step AS moment
    FROM slices, (VALUES (0), (1)) AS steps (step)
    WHERE renders AND pages = 0
),
-- The same few requests from many addresses, where they are more than the reading of a page.
campaigns AS (
    SELECT date, act FROM slices
    WHERE NOT is_bot AND pages <= form_pages + 1 AND (posts > 0 OR refused > 0 OR form_pages > 0)
    GROUP BY ALL
    HAVING count(DISTINCT address) FILTER (NOT renders) >= 10 AND count_if(renders) * 5 < count(*)
)
SELECT
    s.* EXCLUDE (interface, agent, act, posts, is_relayed),
    is_shared, agents, is_proxy,
    orphans.agent IS NOT NULL AS has_moved,
    campaigns.act IS NOT NULL AS is_in_campaign,
    CASE WHEN day_renders OR day_browses THEN 0 ELSE logins + forms - accepted END AS blind_posts,
    -- A client's first slice of the day carries its vote on what the site is like. One that follows links counts for
    -- more than one with a single request, which may be anything.
    CASE WHEN NOT is_plausible OR first_ms > day_first_ms THEN 0 WHEN day_browses THEN 5 ELSE 1 END::TINYINT AS votes,
    day_assets
FROM slices AS s
JOIN clients USING (date, client, is_browser)
JOIN addresses ON addresses.date = s.date AND addresses.address = s.address
LEFT JOIN campaigns ON campaigns.date = s.date AND campaigns.act = s.act
LEFT JOIN orphans ON orphans.date = s.date AND orphans.agent = s.agent AND orphans.asn = s.asn AND moment = s.first_ms // 20000
