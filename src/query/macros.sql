-- Macros that the reports share. Users can also call them in their queries.

-- The first day of the 'day', 'week' or 'month' that contains the date.
CREATE MACRO period_start(d, unit, week_start) AS CASE unit
    WHEN 'week' THEN d - ((isodow(d) + 7 - list_position(
        ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'], week_start)) % 7)::INTEGER
    WHEN 'month' THEN date_trunc('month', d)::DATE
    ELSE d
END;

-- Numbers the periods consecutively. `period` is the first day of a period.
CREATE MACRO period_number(period, unit) AS CASE unit
    WHEN 'week' THEN (period - DATE '0001-01-01') // 7
    WHEN 'month' THEN 12 * year(period) + month(period)
    ELSE period - DATE '0001-01-01'
END;

-- The first day of the period that comes n periods after this one.
CREATE MACRO _period_after(period, unit, n) AS CASE unit
    WHEN 'week' THEN period + 7 * n::INTEGER
    WHEN 'month' THEN (period + to_months(n::INTEGER))::DATE
    ELSE period + n::INTEGER
END;

-- The first day that is not logged to its end, given the time of the latest log. A past day whose last hour
-- has a log is finished.
CREATE MACRO _unfinished_day(latest) AS least(latest + INTERVAL 1 HOUR, now())::DATE;

-- An app user is a pair of app and device, or NULL if there is no device. Logs with no app id count as one
-- app.
CREATE MACRO app_user(appid, deviceid) AS
    CASE WHEN deviceid IS NOT NULL THEN {app: coalesce(appid, ''), device: deviceid} END;

-- The same, by the id that --users chooses.
CREATE MACRO _app_user(users, appid, deviceid, userid) AS
    app_user(appid, CASE users WHEN 'login' THEN userid::VARCHAR ELSE deviceid::VARCHAR END);

-- A short name for one app's errors that have the same error_cause().
CREATE MACRO _cause_id(appid, cause) AS left(md5(concat(appid, chr(10), cause)), 10);

-- The value of an event's parameter as a number. Sums of decimals do not depend on the order of the rows.
-- Parsing a wide decimal directly is slow.
CREATE MACRO _amount(text) AS try_cast(try_cast(text AS DOUBLE) AS DECIMAL(24, 6));

-- Rounded to one decimal place. It is NULL if `whole` is 0.
CREATE MACRO percent(part, whole) AS round(100 * part / nullif(whole, 0), 1);

CREATE MACRO _change_percent(value, previous) AS percent(value - previous, previous) + 0;

-- The key by which detection identifies a client: an IPv4 address, or the first four groups of an IPv6
-- address. Expanding `::` is slow, so it is done only if `::` is within those groups.
CREATE MACRO client_of(ip) AS CASE WHEN NOT contains(ip, ':') THEN ip ELSE coalesce(
    nullif(regexp_extract(ip, '^[^:]+:[^:]+:[^:]+:[^:]+'), ''),
    array_to_string(list_filter(
        string_split(replace(ip, '::', ':' || repeat('0:', 8 - len(regexp_extract_all(ip, '[^:]+')))), ':'),
        lambda g: g <> '')[1:4], ':'))
END;

-- Time series. Converting to local time is slow, so rows are first grouped by _slot(), with integer arithmetic.
CREATE MACRO _step(asked, automatic, otherwise) AS CASE asked WHEN 'auto' THEN coalesce(automatic, otherwise) ELSE asked END;
CREATE MACRO _slot(ts, step) AS epoch_ms(ts) - epoch_ms(ts) % CASE step WHEN 'minute' THEN 60000 ELSE 900000 END;
CREATE MACRO _slot_time(slot, step) AS strftime(local_time(to_timestamp(slot // 1000)),
    CASE step WHEN 'minute' THEN '%Y-%m-%d %H:%M' WHEN 'hour' THEN '%Y-%m-%d %H:00' ELSE '%Y-%m-%d' END);

-- For a level of the error log.
CREATE MACRO _is_severe(level) AS level IN ('error', 'crit', 'alert', 'emerg');

-- A visit with one page is a bounce.
CREATE MACRO _bounce_percent(pages) AS percent(count_if(pages = 1), count(pages));

-- The number of requests that the rows represent, optionally only where a condition is true.
CREATE MACRO weighted_count(weight) AS coalesce(sum(weight), 0)::BIGINT,
    (weight, matches) AS coalesce(sum(weight * matches::INTEGER), 0)::BIGINT;
-- The earlier name, which saved queries may still use.
CREATE MACRO tally(weight) AS weighted_count(weight), (weight, matches) AS weighted_count(weight, matches);

-- Reports count IPv4 addresses as numbers, which takes a third of the memory.
CREATE MACRO ipv4_number(ip) AS try_cast(_ipv4_or_negative(ip::VARCHAR) AS UINTEGER);
CREATE MACRO count_addresses(ipv4, other) AS
    count(DISTINCT ipv4) FILTER (ipv4 IS NOT NULL) + count(DISTINCT other) FILTER (other IS NOT NULL);

-- For a report's @optional line, where a type cannot have a comma.
CREATE TYPE _text_map AS MAP(VARCHAR, VARCHAR);
