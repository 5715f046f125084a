import { localTime } from "../data/days.ts";
import { usePage } from "../state/page.ts";
import { language } from "../state/preferences.ts";
import { ago, count, visible } from "../text/format.ts";
import { t } from "../text/phrases.ts";
import { Failed } from "../ui/notices.tsx";
import { useRoute } from "./use-route.ts";

const REFRESH_SECONDS = 2;
const MOST_ITEMS = 20;

/** The name and the colour of each state of an alert, and of each status of a message. */
const STATES = {
  firing: ["Firing", "bad"],
  error: ["Cannot be checked", "warn"],
  pending: ["Pending", "warn"],
  waiting: ["Waiting for the source", ""],
  no_data: ["Too little data", ""],
  ok: ["Normal", "good"],
} as const;
const STATUSES = {
  firing: ["Fired", "bad"],
  resolved: ["Resolved", "good"],
  closed: ["Closed", ""],
  new: ["Newly found", "warn"],
  error: STATES.error,
} as const;
const CONDITIONS = {
  "5xx": "Share of 5xx",
  p95: "p95 of the response time",
  traffic_gone: "Traffic gone",
  source_quiet: "Source gone quiet",
  rejects: "Share of rejects",
  new_crawler: "New crawler",
  new_crash: "New crash",
  sql: "Own SQL",
} as const;

interface Item {
  key: string | null;
  text: string;
  text_zh: string;
  since?: string;
}

interface Alert {
  name: string;
  file: string;
  condition: keyof typeof CONDITIONS;
  by: string | null;
  state: keyof typeof STATES;
  checked_at: string | null;
  error: string | null;
  firing: Item[];
}

interface Webhook {
  name: string;
  file: string;
  service: string;
  waiting: number;
  dropped: number;
  sent_at: string | null;
  error: string | null;
}

interface Message {
  id: string;
  time: string;
  alert: string;
  status: keyof typeof STATUSES;
  items: Item[];
  more: number;
}

interface AlertList {
  /** The server's clock. The browser's may be wrong. */
  now: string;
  alerts: Alert[];
  webhooks: Webhook[];
  history: Message[];
}

const urgency = ({ state }: Alert) => Object.keys(STATES).indexOf(state);

function Items({ items, more = 0 }: { items: Item[]; more?: number }) {
  const { zone } = usePage().lake;
  const hidden = more + Math.max(items.length - MOST_ITEMS, 0);
  return (
    <>
      {items.slice(0, MOST_ITEMS).map(({ key, text, text_zh, since }) => (
        <p key={key}>
          <bdi>{visible(key ?? "")}</bdi> <bdi>{visible(language() === "en" ? text : text_zh)}</bdi>{" "}
          {since && <small>{t("since {0}", localTime(since, zone))}</small>}
        </p>
      ))}
      {hidden > 0 && <p>{t("… and {0} more", count(hidden))}</p>}
    </>
  );
}

function AlertRow({ alert, now }: { alert: Alert; now: string }) {
  const [state, tone] = STATES[alert.state];
  const condition = t(CONDITIONS[alert.condition]);
  return (
    <li data-alert={alert.name}>
      <b class={`badge ${tone}`}>{t(state)}</b>
      <bdi title={alert.file}>{visible(alert.name)}</bdi>
      <span>{alert.by ? t("{0}, by {1}", condition, alert.by) : condition}</span>
      {alert.checked_at && (
        <small>{t("checked {0}", ago(Math.round((Date.parse(now) - Date.parse(alert.checked_at)) / 1000)))}</small>
      )}
      {alert.error && <code class="bad">{visible(alert.error)}</code>}
      <Items items={alert.firing} />
    </li>
  );
}

function WebhookRow({ webhook: { name, service, waiting, dropped, sent_at, error } }: { webhook: Webhook }) {
  const { zone } = usePage().lake;
  return (
    <li data-webhook={name}>
      <b class={error ? "badge bad" : "badge"}>{t(error ? "Not delivered" : "Webhook")}</b>
      <bdi>{visible(name)}</bdi>
      <span>{service}</span>
      {waiting + dropped > 0 && (
        <span>{t("Messages waiting: {0}. Dropped: {1}.", count(waiting), count(dropped))}</span>
      )}
      {sent_at && <small>{t("last message {0}", localTime(sent_at, zone))}</small>}
      {error && <code class="bad">{visible(error)}</code>}
    </li>
  );
}

function MessageRow({ message: { time, alert, status, items, more } }: { message: Message }) {
  const { zone } = usePage().lake;
  const [name, tone] = STATUSES[status];
  return (
    <li>
      <b class={`badge ${tone}`}>{t(name)}</b>
      <bdi>{visible(alert)}</bdi>
      <small>{localTime(time, zone)}</small>
      <Items items={items} more={more} />
    </li>
  );
}

const Lists = ({ now, alerts, webhooks, history }: AlertList) => (
  <div class="alerts">
    {alerts.length === 0 && (
      <p class="aside">{t("No alert is set up. Add an [[alert]] section to the pipeline file.")}</p>
    )}
    {alerts.length + webhooks.length > 0 && (
      <ul class="streams">
        {[...alerts]
          .sort((one, other) => urgency(one) - urgency(other))
          .map((alert) => (
            <AlertRow key={alert.file + alert.name} alert={alert} now={now} />
          ))}
        {webhooks.map((webhook) => (
          <WebhookRow key={`${webhook.file}\n${webhook.name}`} webhook={webhook} />
        ))}
      </ul>
    )}
    {history.length > 0 && (
      <details>
        <summary>{t("Latest messages")}</summary>
        <ul class="streams">
          {history.map((message) => (
            <MessageRow key={message.id} message={message} />
          ))}
        </ul>
      </details>
    )}
  </div>
);

export function Alerts() {
  const { value, failure } = useRoute<AlertList>("alerts", REFRESH_SECONDS, 5);
  return (
    <section class="card full" data-panel="alerts" aria-label={t("Alerts")} aria-busy={!value && !failure}>
      <header>
        <h2>{t("Alerts")}</h2>
      </header>
      {failure && <Failed failure={failure} />}
      {value && <Lists {...value} />}
    </section>
  );
}
