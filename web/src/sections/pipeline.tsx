import { findTable } from "../data/types.ts";
import { usePage } from "../state/page.ts";
import { rejectDetail, rejectReason, sourceName, stepName } from "../text/engine-messages.ts";
import { t } from "../text/phrases.ts";
import { Empty } from "../ui/notices.tsx";
import { Panel } from "../ui/panel.tsx";
import { type Column, extra, linked, TablePanel } from "../ui/table.tsx";
import { Alerts } from "./alerts.tsx";
import { Batches, FIGURES, OUTCOMES, Servers } from "./batches.tsx";
import { type Streams, StreamsCard } from "./streams.tsx";
import { useRoute } from "./use-route.ts";
import "../styles/operations.css";

/** Refresh intervals in seconds: for the streams' states, for their metrics, and for everything else. */
const [STATUS_REFRESH, FAST_REFRESH, SLOW_REFRESH] = [1, 2, 10];
const STATUS_TIMEOUT = 5;

const CUT_MARK = "[...]";

/** It wraps, because logs often differ only at the end of their paths. */
const SOURCE: Column = { key: "source", role: "main", draw: (text) => <bdi class="wrapped">{sourceName(text)}</bdi> };

const CAUSE: Column = {
  key: "cause",
  role: "main",
  draw: (text, { outcome }) => <bdi>{outcome === "rejected" ? rejectReason(text) : text}</bdi>,
};

const EXAMPLE: Column = {
  key: "record",
  role: "prose",
  draw: (text, { source, position }) => (
    <>
      <bdi class="wrapped place">
        {t(
          String(source).startsWith("kafka:") ? "{0}, offset {1}" : "{0}, line {1}",
          sourceName(String(source)),
          String(position),
        )}
      </bdi>
      {text !== CUT_MARK && <code>{text}</code>}
      {text.endsWith(CUT_MARK) && (
        <small>
          {t(
            text === CUT_MARK
              ? "Its text is not stored, because any part of it could be a secret that cannot be masked."
              : "The rest is not stored, because it is too long or could hold a secret.",
          )}
        </small>
      )}
    </>
  ),
};

function Live() {
  const { lake } = usePage();
  const polled = useRoute<Streams>("streams", STATUS_REFRESH, STATUS_TIMEOUT);
  const look = { width: "full", shape: "chart", every: FAST_REFRESH } as const;
  return (
    <>
      <StreamsCard {...polled} />
      {findTable(lake, "batches") && (
        <Panel id="batches" title={t("Stream")} {...look} figures={[...FIGURES, ...Object.keys(OUTCOMES)]}>
          {({ rows }) => <Batches rows={rows} status={polled.value} />}
        </Panel>
      )}
      {findTable(lake, "links") && (
        <Panel id="links" title={t("Servers")} {...look} figures={["requests", "connections_active"]}>
          {({ rows }) => <Servers rows={rows} status={polled.value} />}
        </Panel>
      )}
    </>
  );
}

export const Pipeline = () => (
  <>
    <Alerts />
    <Live />
    <TablePanel
      id="ledger"
      title={t("Ledger")}
      every={SLOW_REFRESH}
      columns={[SOURCE, "read", extra("kept"), extra("filtered"), "rejected"]}
      bar="read"
    />
    <TablePanel
      id="outcomes"
      title={t("Outcomes")}
      every={SLOW_REFRESH}
      columns={["outcome", CAUSE, "records"]}
      bar="records"
    />
    <TablePanel
      id="rejects"
      shown={5}
      title={t("Rejects")}
      width="full"
      every={SLOW_REFRESH}
      columns={[
        { ...linked("reason"), draw: rejectReason },
        "records",
        { key: "detail", role: "prose", draw: (text) => <bdi>{rejectDetail(text)}</bdi> },
        extra("last_seen"),
        EXAMPLE,
      ]}
      empty={<Empty text={t("No record was rejected in these days.")} />}
    />
    <TablePanel
      id="rules"
      title={t("Rules in force")}
      width="full"
      every={SLOW_REFRESH}
      columns={[
        { key: "step", draw: stepName },
        "name",
        { key: "rule", role: "prose", draw: (text) => <code>{text}</code> },
        extra("loaded_at"),
      ]}
    />
  </>
);
