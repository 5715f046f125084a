# Recording and alerting rules for logsmelt's /metrics. docs/guides/prometheus.md says how to install them.
# The thresholds are a starting point: change them to suit your site.
groups:
  - name: logsmelt-requests
    rules:
      # Requests are counted when they are read. The two rules after this one leave out a process that is
      # reading old logs, so that last week's outage alerts nobody today.
      - record: instance:logsmelt_late_requests:ratio_rate5m
        expr: |
          sum by (job, instance) (rate(logsmelt_late_requests_total[5m]))
            / sum by (job, instance) (rate(logsmelt_requests_total[5m]))

      - record: host_status:logsmelt_requests:rate5m
        expr: |
          sum by (host, status) (
            rate(logsmelt_requests_total[5m])
              unless on (job, instance) instance:logsmelt_late_requests:ratio_rate5m > 0.1
          )

      - record: host_le:logsmelt_request_duration_seconds_bucket:rate5m
        expr: |
          sum by (host, le) (
            rate(logsmelt_request_duration_seconds_bucket[5m])
              unless on (job, instance) instance:logsmelt_late_requests:ratio_rate5m > 0.1
          )

      # A quiet site needs ten errors in five minutes too, so that one failed request is not an outage.
      - alert: SiteServerErrors
        expr: |
          sum by (host) (host_status:logsmelt_requests:rate5m{status="5xx"})
            / sum by (host) (host_status:logsmelt_requests:rate5m) > 0.05
          and on (host) host_status:logsmelt_requests:rate5m{status="5xx"} * 300 >= 10
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.host }} answers {{ $value | humanizePercentage }} of its requests with 5xx"

      - alert: SiteSlow
        expr: |
          histogram_quantile(0.95, host_le:logsmelt_request_duration_seconds_bucket:rate5m) > 1
          and on (host) host_le:logsmelt_request_duration_seconds_bucket:rate5m{le="+Inf"} * 300 >= 20
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The p95 latency of {{ $labels.host }} is {{ $value | humanizeDuration }}"

      - alert: SiteTrafficGone
        expr: |
          sum by (host) (host_status:logsmelt_requests:rate5m{host!="(other)"}) == 0
          and sum by (host) (avg_over_time(host_status:logsmelt_requests:rate5m[6h])) > 0.1
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.host }} has had no request for 15 minutes"

  - name: logsmelt-process
    rules:
      - alert: LogsmeltDown
        expr: up{job="logsmelt"} == 0 or absent(up{job="logsmelt"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Prometheus cannot scrape logsmelt {{ $labels.instance }}"

      - alert: LogsmeltFailing
        expr: increase(logsmelt_failed_rounds_total[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps failing to read or to commit; its standard error says why"

      - alert: LogsmeltSourceStuck
        expr: |
          (logsmelt_source_lag_bytes > 0 or logsmelt_source_lag_records > 0)
          and increase(logsmelt_source_records_total[5m]) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} commits nothing from {{ $labels.source }}, though records are waiting"

      - alert: LogsmeltSourceBehind
        expr: |
          logsmelt_source_lag_seconds > 900
          and (logsmelt_source_lag_bytes > 0 or logsmelt_source_lag_records > 0)
          and increase(logsmelt_source_records_total[5m]) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is {{ $value | humanizeDuration }} behind {{ $labels.source }}"

      - alert: LogsmeltSourceQuiet
        expr: |
          logsmelt_source_lag_seconds{source!="(other)"} > 3600
          and increase(logsmelt_source_records_total[1h]) == 0
          unless (logsmelt_source_lag_bytes > 0 or logsmelt_source_lag_records > 0)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.source }} on {{ $labels.instance }} has had no record for {{ $value | humanizeDuration }}"

      - alert: LogsmeltRejects
        expr: |
          sum by (job, instance) (rate(logsmelt_records_total{outcome="rejected"}[10m]))
            / sum by (job, instance) (rate(logsmelt_records_total[10m])) > 0.05
          and on (job, instance) increase(logsmelt_records_total{outcome="rejected"}[10m]) >= 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} rejects {{ $value | humanizePercentage }} of its records; has the log format changed?"
