-- The visits that touch the days from {from} to {to}, with the facts that signs.toml tests. What is known about a
-- visit comes from its first day and the {history} days before, so it is the same in any range.
WITH known AS NOT MATERIALIZED (
    FROM _slices WHERE date BETWEEN {from} - 1 - {history} AND {to}
),
days AS (
    SELECT {from} - 1 + unnest(range({to} - {from} + 2))::INTEGER AS date
),
site_days AS (
    SELECT
        date, site,
        sum(votes) AS everyone,
        sum(votes * (day_assets OR NOT is_hosted)::INTEGER) AS readers,
        sum(votes * day_assets::INTEGER) AS with_assets,
        count_if(day_assets) AS renderers,
        sum(votes * (old_protocol * 2 > requests)::INTEGER) AS with_old_protocol,
        count_if(votes > 1 OR day_assets) AS sure,
        count_if((votes > 1 OR day_assets) AND is_hosted) AS sure_and_hosted
    FROM known
    WHERE votes > 0
    GROUP BY GROUPING SETS ((date, site), (date))
),
sites AS MATERIALIZED (
    SELECT
        days.date, site,
        sum(everyone) AS everyone,
        sum(renderers) >= 3 AND sum(with_assets) >= 0.3 * sum(readers) AS has_assets,
        sum(with_old_protocol) >= 0.8 * sum(everyone) AS has_old_protocol,
        sum(sure) >= 10 AND sum(sure_and_hosted) >= 0.8 * sum(sure) AS has_hosted_proxy
    FROM days
    JOIN site_days ON site_days.date BETWEEN days.date - {history} AND days.date
    GROUP BY ALL
),
abuse AS (
    SELECT days.date, address, sum(probes) AS address_probes, sum(blind) AS address_blind_posts, sum(posts) AS address_posts
    FROM days
    JOIN (
        SELECT date, address, sum(secrets + consoles) AS probes, sum(blind_posts) AS blind, sum(logins + forms - accepted) AS posts
        FROM known WHERE secrets + consoles > 0 OR logins + forms > accepted
        GROUP BY ALL
    ) AS earlier ON earlier.date BETWEEN days.date - {history} AND days.date
    GROUP BY ALL
),
-- A returning reader has the assets in the browser's cache.
renderings AS (
    SELECT DISTINCT client, date FROM known WHERE renders AND pages > 0
),
{flagged_periods},
near AS NOT MATERIALIZED (
    FROM _slices WHERE date BETWEEN {from} - 1 AND {to} + 1
),
-- Most visits have one slice. Only the others are numbered and added up, because those are the costly steps.
chained AS MATERIALIZED (
    SELECT client, first_ms, max(CASE WHEN NOT follows THEN first_ms END) OVER (PARTITION BY client ORDER BY first_ms) AS started_ms
    FROM (
        SELECT
            client, first_ms,
            coalesce(first_ms - lag(last_ms) OVER in_time < {gap}, false) AS follows,
            coalesce(lead(first_ms) OVER in_time - last_ms < {gap}, false) AS is_followed
        FROM (SELECT client, first_ms, max(last_ms) AS last_ms FROM near GROUP BY ALL)
        WINDOW in_time AS (PARTITION BY client ORDER BY first_ms)
    )
    WHERE follows OR is_followed
),
visits AS (
    SELECT *, date AS last_day FROM near ANTI JOIN chained USING (client, first_ms) WHERE date BETWEEN {from} AND {to}
    UNION ALL BY NAME
    SELECT
        client,
        max(date) AS last_day,
        min(COLUMNS('^(date|first_ms|address|site|entry|first_submit_ms|asn|as_name)$')),
        max(COLUMNS('^(last_ms|agent_age|agents|is_.*|has_.*|reads_robots|by_address)$')),
        sum(COLUMNS('^(requests|pages|form_pages|served|asset_points|logins|forms|accepted|refused|secrets|consoles|old_protocol)$'))::INTEGER,
        bit_or(COLUMNS('^(viewed|left_by_link)$'))
    FROM near JOIN chained USING (client, first_ms)
    GROUP BY client, started_ms
    HAVING max(near.date) >= {from} AND min(near.date) <= {to}
)
SELECT
    v.* EXCLUDE (entry, date),
    v.date AS first_day,
    entry % 8 AS entry,
    first_submit_ms - first_ms AS ms_to_submit,
    asset_points >= 3 AS has_assets,
    bit_count(viewed) AS paths,
    bit_count(viewed & left_by_link) AS links,
    CASE {addresses} WHEN 'auto' THEN is_proxy OR is_hosted AND coalesce(whole.has_hosted_proxy, false)
        ELSE {addresses} = 'proxy' END AS is_proxied,
    coalesce(address_probes, 0) AS address_probes,
    coalesce(address_blind_posts, 0) AS address_blind_posts,
    coalesce(address_posts, 0) AS address_posts,
    -- A host with little traffic says too little about itself.
    CASE {assets} WHEN 'auto' THEN coalesce(CASE WHEN own.everyone >= 20 THEN own.has_assets ELSE whole.has_assets END, false)
        ELSE {assets} = 'here' END AS site_has_assets,
    whole.everyone IS NOT NULL AS site_has_pages,
    coalesce(whole.has_old_protocol, false) AS site_has_old_protocol,
    regulars.client IS NOT NULL AS is_regular,
    coalesce(epoch_ms(flagged_until) > first_ms, false) AS is_flagged
FROM visits AS v
LEFT JOIN abuse ON abuse.date = v.date AND abuse.address = v.address
LEFT JOIN (
    SELECT DISTINCT client, days.date FROM renderings JOIN days ON renderings.date BETWEEN days.date - {history} AND days.date
) AS regulars ON regulars.client = v.client AND regulars.date = v.date
LEFT JOIN sites AS own ON own.date = v.date AND own.site = v.site
LEFT JOIN (FROM sites WHERE site IS NULL) AS whole ON whole.date = v.date
-- Of the periods that begin before the visit ends, only the last can decide whether one overlaps it.
LEFT JOIN (
    SELECT *, lead(flagged_from) OVER (PARTITION BY client_key ORDER BY flagged_from) AS next_from FROM flagged_periods
) ON hash(client_key) = v.address AND epoch_ms(flagged_from) <= last_ms AND coalesce(epoch_ms(next_from), 9e15::BIGINT) > last_ms
