-- The site's own hosts. An outside site is the referer of a visit's first request. The site itself is the referer of
-- the later ones, and the host that people ask for.
WITH readers AS MATERIALIZED (
    SELECT site_of(referer) AS first_site, site_of(last_referer) AS last_site, site_of(host) AS host
    FROM _pieces
    WHERE kind = 'person' AND pageviews > 0 AND date BETWEEN {from} AND {to}
),
inside AS (
    SELECT last_site AS site, count(*) AS visits, visits / sum(visits) OVER () AS share
    FROM readers
    WHERE last_site IS DISTINCT FROM first_site AND last_site IS NOT NULL
    GROUP BY last_site
)
SELECT site
FROM inside
LEFT JOIN (SELECT first_site AS site, count(*) AS entries FROM readers GROUP BY ALL) USING (site)
WHERE visits * 4 >= coalesce(entries, 0) AND (share >= 0.1 OR visits >= 5 AND visits >= coalesce(entries, 0))
UNION
SELECT host FROM readers WHERE host IS NOT NULL GROUP BY host HAVING count(*) >= least(3, 0.05 * (SELECT count(*) FROM readers))
