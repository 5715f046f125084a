import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { lineAt } from "./crawlers-lake.ts";
import { expect, expectToFit, panel, test } from "./fixtures.ts";

const PIPELINE = `
[webhook.ops]
service = "slack"
url = "\${HOOK}"

[[alert]]
name = "failing"
when = "5xx"
by = "path"
above = "50%"
window = "1h"
every = "100ms"
resolve_after = 0

[[alert]]
name = "slow"
when = "p95"
`;
const MARKUP = "/<img/src=x/onerror=alert(1)>";

test("alerts are listed as they fire and end, in both languages", async ({ page, scratch }) => {
  let status = 404;
  const receiver = createServer((_, response) => response.writeHead(status).end()).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const [log, config] = [join(scratch.folder, "access.log"), join(scratch.folder, "site.toml")];
  const good = lineAt(Date.now(), "10.0.0.1", MARKUP);
  writeFileSync(log, good.replace('" 200 ', '" 502 ').repeat(30));
  writeFileSync(config, PIPELINE);
  scratch.run(["ingest", log]);
  await scratch.serve();
  await page.goto(`${scratch.url}#/pipeline`);
  const card = panel(page, "alerts");
  await expect(card).toContainText("No alert is set up");

  try {
    const HOOK = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/secret-token`;
    scratch.start(["ingest", log, "--follow", "--interval", "100ms", "--config", config], { HOOK });
    const [failing, webhook] = [card.locator("[data-alert=failing]"), card.locator("[data-webhook=ops]")];
    await expect(failing.locator(".badge")).toHaveText("Firing");
    await expect(failing).toContainText(`${MARKUP} 30 of 30 requests in 1 h got a 5xx`);
    await expect(card.locator("[data-alert=slow]")).toContainText("has no column `request_time`");
    await expect(webhook).toContainText("Messages waiting: 1.");
    await expect(webhook).toContainText("HTTP 404");
    await expect(card).not.toContainText("secret-token");
    status = 200;

    await page.getByRole("button", { name: "中文" }).click();
    await expect(failing).toContainText("1 小时内 30 个请求中有 30 个返回 5xx");
    appendFileSync(log, good.repeat(70));
    await expect(failing.locator(".badge")).toHaveText("正常");
    await card.getByText("最近的消息").click();
    await expect(card.locator("details .badge")).toHaveText(["已恢复", "已触发"]);
    await page.setViewportSize({ width: 360, height: 700 });
    await expect(() => expectToFit(page, "alerts")).toPass();
  } finally {
    receiver.close().closeAllConnections();
  }
});
