# For `promtool test rules`. Each case lists all the alerts that fire, so its other series must not.
rule_files: [../../deploy/prometheus-rules.yml]
evaluation_interval: 1m
group_eval_order: [logsmelt-requests, logsmelt-process]
tests:
  - name: errors
    interval: 1m
    input_series:
      - { series: 'logsmelt_requests_total{instance="a",host="failing",status="2xx"}', values: 0+900x30 }
      - { series: 'logsmelt_requests_total{instance="b",host="failing",status="5xx"}', values: 0+100x15 1500x15 }
      - { series: 'logsmelt_requests_total{instance="a",host="healthy",status="2xx"}', values: 0+990x30 }
      - { series: 'logsmelt_requests_total{instance="a",host="healthy",status="5xx"}', values: 0+10x30 }
      - { series: 'logsmelt_requests_total{instance="a",host="tiny",status="5xx"}', values: 0+1x30 }
      - { series: 'logsmelt_requests_total{instance="c",host="old-logs",status="5xx"}', values: 0+500x30 }
      - { series: 'logsmelt_late_requests_total{instance="c"}', values: 0+500x30 }
      - { series: 'logsmelt_late_requests_total{instance="b"}', values: 0x30 }
    promql_expr_test:
      - expr: &site count by (alertname, host) (ALERTS{alertstate="firing",alertname=~"Site.*"})
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="SiteServerErrors",host="failing"}', value: 1 }]
      - { expr: *site, eval_time: 3m, exp_samples: [] }
      - { expr: *site, eval_time: 25m, exp_samples: [] }
    alert_rule_test:
      - alertname: SiteServerErrors
        eval_time: 15m
        exp_alerts:
          - exp_labels: { host: failing, severity: critical }
            exp_annotations: { summary: failing answers 10% of its requests with 5xx }

  - name: latency
    interval: 1m
    input_series:
      - { series: 'logsmelt_request_duration_seconds_bucket{host="slow",le="1"}', values: 0+80x20 }
      - { series: 'logsmelt_request_duration_seconds_bucket{host="slow",le="5"}', values: 0+100x20 }
      - { series: 'logsmelt_request_duration_seconds_bucket{host="slow",le="+Inf"}', values: 0+100x20 }
      - { series: 'logsmelt_request_duration_seconds_bucket{host="fast",le="1"}', values: 0+98x20 }
      - { series: 'logsmelt_request_duration_seconds_bucket{host="fast",le="5"}', values: 0+100x20 }
      - { series: 'logsmelt_request_duration_seconds_bucket{host="fast",le="+Inf"}', values: 0+100x20 }
      - { series: 'logsmelt_request_duration_seconds_bucket{host="tiny",le="5"}', values: 0+1x20 }
      - { series: 'logsmelt_request_duration_seconds_bucket{host="tiny",le="+Inf"}', values: 0+1x20 }
    promql_expr_test:
      - { expr: *site, eval_time: 20m, exp_samples: [{ labels: '{alertname="SiteSlow",host="slow"}', value: 1 }] }

  - name: traffic
    interval: 1m
    input_series:
      - { series: 'logsmelt_requests_total{instance="a",host="gone",status="2xx"}', values: 0+100x30 3000x30 }
      - { series: 'logsmelt_requests_total{instance="a",host="(other)",status="4xx"}', values: 0+100x30 3000x30 }
      - { series: 'logsmelt_requests_total{instance="a",host="tiny",status="2xx"}', values: 0+1x30 30x30 }
      - { series: 'logsmelt_requests_total{instance="a",host="restarted",status="2xx"}', values: 0+100x30 0+100x30 }
      - { series: 'logsmelt_requests_total{instance="b",host="old-logs",status="2xx"}', values: 0+100x30 3000x30 }
      - { series: 'logsmelt_late_requests_total{instance="b"}', values: 0+100x30 3000x30 }
    promql_expr_test:
      - { expr: *site, eval_time: 40m, exp_samples: [] }
      - { expr: *site, eval_time: 50m, exp_samples: [{ labels: '{alertname="SiteTrafficGone",host="gone"}', value: 1 }] }

  - name: processes
    interval: 1m
    input_series:
      - { series: 'up{job="logsmelt",instance="healthy"}', values: 1x30 }
      - { series: 'up{job="logsmelt",instance="down"}', values: 1x10 0x20 }
      - { series: 'logsmelt_failed_rounds_total{instance="failing"}', values: 0+30x30 }
      - { series: 'logsmelt_failed_rounds_total{instance="healthy"}', values: 0x21 3x8 }
      - { series: 'logsmelt_records_total{instance="rejecting",outcome="kept"}', values: 0+80x30 }
      - { series: 'logsmelt_records_total{instance="rejecting",outcome="rejected"}', values: 0+20x30 }
      - { series: 'logsmelt_records_total{instance="healthy",outcome="kept"}', values: 0+990x30 }
      - { series: 'logsmelt_records_total{instance="healthy",outcome="rejected"}', values: 0+10x30 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - { labels: '{alertname="LogsmeltDown",instance="down"}', value: 1 }
          - { labels: '{alertname="LogsmeltFailing",instance="failing"}', value: 1 }
          - { labels: '{alertname="LogsmeltRejects",instance="rejecting"}', value: 1 }

  - name: sources, and a job with no target
    interval: 1m
    input_series:
      - { series: 'logsmelt_source_records_total{source="healthy"}', values: 0+100x70 }
      - { series: 'logsmelt_source_lag_bytes{source="healthy"}', values: 500x70 }
      - { series: 'logsmelt_source_lag_seconds{source="healthy"}', values: 2x70 }
      - { series: 'logsmelt_source_records_total{source="stuck"}', values: 7x70 }
      - { series: 'logsmelt_source_lag_bytes{source="stuck"}', values: 0+500x70 }
      - { series: 'logsmelt_source_lag_seconds{source="stuck"}', values: 0+60x70 }
      - { series: 'logsmelt_source_records_total{source="behind"}', values: 0+100x70 }
      - { series: 'logsmelt_source_lag_records{source="behind"}', values: 0+500x70 }
      - { series: 'logsmelt_source_lag_seconds{source="behind"}', values: 0+30x70 }
      - { series: 'logsmelt_source_records_total{source="quiet"}', values: 7x70 }
      - { series: 'logsmelt_source_lag_bytes{source="quiet"}', values: 0x70 }
      - { series: 'logsmelt_source_lag_seconds{source="quiet"}', values: 0+60x70 }
      - { series: 'logsmelt_source_records_total{source="all-filtered"}', values: 0+100x70 }
      - { series: 'logsmelt_source_lag_seconds{source="all-filtered"}', values: 0+60x70 }
    promql_expr_test:
      - expr: count by (alertname, source) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - { labels: '{alertname="LogsmeltDown"}', value: 1 }
          - { labels: '{alertname="LogsmeltSourceStuck",source="stuck"}', value: 1 }
          - { labels: '{alertname="LogsmeltSourceBehind",source="behind"}', value: 1 }
          - { labels: '{alertname="LogsmeltSourceQuiet",source="quiet"}', value: 1 }
