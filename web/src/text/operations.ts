// The phrases and columns of the sections Crawlers, Pipeline and SQL.
import type { Kind } from "./columns.ts";

export const OPERATIONS_PHRASES = {
  Copy: "复制",
  Copied: "已复制",

  // Crawlers
  "Kinds of abuse": "滥用类型",
  "Kind of abuse": "滥用类型",
  "All kinds": "全部类型",
  "No verdicts of this kind.": "没有此类型的判定记录。",
  "never booked": "从未预订",
  Ban: "封禁状态",
  Banned: "已封禁",
  "Banned now": "封禁中",
  "Always denied": "始终拒绝",
  "Not banned now": "当前未封禁",
  Expired: "已过期",
  Allowed: "已放行",
  "at {0}": "于 {0}",
  "until {0}": "至 {0}",
  Blocklist: "封禁名单",
  "Which bans": "封禁范围",
  "Live now": "当前生效",
  "These days": "所选日期",
  Format: "格式",
  "Plain text": "纯文本",
  "Download {0}": "下载 {0}",
  "Addresses and networks banned now: {0}": "当前封禁的地址和网段：{0} 个",
  "Addresses and networks banned in {1}: {0}": "{1} 封禁过的地址和网段：{0} 个",
  "No ban is in force now. The other choice lists earlier ones.": "当前没有生效的封禁。更早的请选择“所选日期”。",
  "Save it in /etc/nginx, add this to a server block, and reload nginx:":
    "保存到 /etc/nginx，把下面这行加入 server 块，然后重新加载 nginx：",
  "It has one address or network on each line.": "每行一个地址或网段。",
  "This fills the sets that your firewall's rules must name:": "以下命令只填充集合，还需在防火墙规则中引用它们：",
  "Filters do not narrow the list, and a saved file never expires. logsmelt blocklist writes it from cron.":
    "名单不受筛选影响，保存的文件也不会自动过期。可在 cron 中用 logsmelt blocklist 定时生成。",
  "The lake's pipeline file cannot be read, so its allow and deny lists are not applied.":
    "无法读取数据湖的流水线配置文件，其中的放行名单和拒绝名单未生效。",
  "Allow {0}": "放行 {0}",
  "Clear the verdicts on {0}": "清除 {0} 的判定记录",
  "Create {0} with these lines:": "新建 {0}，内容如下：",
  "Add these lines at the end of {0}:": "在 {0} 的末尾加入：",
  "Add this line at the top of {0}:": "在 {0} 的开头加入：",
  "In {0}, add this after line {1}:": "在 {0} 的第 {1} 行之后加入：",
  "In {0}, replace line {1} with:": "把 {0} 的第 {1} 行替换为：",
  "In {0}, add this to the list detect.allow:": "在 {0} 的 detect.allow 列表中加入：",
  "Run this on the server, to clear the verdicts that it already has:":
    "在服务器上运行以下命令，清除它已有的判定记录：",
  "From now on, also give ingest --config {0}.": "此后运行 ingest 时也要加上 --config {0}。",
  "Write the blocklist again, and load it where you use it.": "重新生成封禁名单，并在使用它的地方重新加载。",

  // Alerts
  Alerts: "告警",
  "No alert is set up. Add an [[alert]] section to the pipeline file.":
    "尚未设置告警。可在流水线配置文件中加入 [[alert]]。",
  Firing: "告警中",
  Pending: "待确认",
  Normal: "正常",
  "Too little data": "数据不足",
  "Waiting for the source": "等待数据源",
  "Cannot be checked": "无法检查",
  Fired: "已触发",
  Resolved: "已恢复",
  Closed: "已关闭",
  "Newly found": "新发现",
  "Share of 5xx": "5xx 占比",
  "p95 of the response time": "响应时间 p95",
  "Traffic gone": "流量消失",
  "Source gone quiet": "数据源静默",
  "Share of rejects": "被拒绝记录的占比",
  "New crawler": "新爬虫",
  "New crash": "新崩溃",
  "Own SQL": "自定义 SQL",
  "{0}, by {1}": "{0}，按 {1} 分组",
  "checked {0}": "{0}检查",
  "since {0}": "始于 {0}",
  "… and {0} more": "… 另有 {0} 条",
  "Not delivered": "未送达",
  Webhook: "Webhook",
  "Messages waiting: {0}. Dropped: {1}.": "待发送 {0} 条，已丢弃 {1} 条。",
  "last message {0}": "最近发送于 {0}",
  "Latest messages": "最近的消息",

  // Pipeline
  "Stream status": "运行状态",
  Reading: "读取中",
  Quiet: "空闲",
  Retrying: "重试中",
  Delayed: "延迟",
  Stopped: "已停止",
  "Records a second: {0}.": "每秒 {0} 条记录。",
  "It is running, but nothing has arrived for {1}.": "进程正在运行，但已有 {1}没有新记录。",
  "It is running, but its last round failed.": "进程正在运行，但最近一轮处理失败。",
  "No round has finished since {2}. It is waiting for its source, or has a large backlog.":
    "自 {2} 起未完成任何一轮处理：可能在等待数据源，或积压很多。",
  "It was stopped at {2}.": "于 {2} 正常停止。",
  "It ended with an error at {2}.": "于 {2} 因错误退出。",
  "Its process was killed, or its machine went down, at about {2}.": "约在 {2}，进程被强制结束或机器宕机。",
  "{0}, started {1}": "{0}，启动于 {1}",
  "No process is following logs into this lake. logsmelt ingest --follow starts one.":
    "当前没有进程向此数据湖持续导入日志。可用 logsmelt ingest --follow 启动。",
  "Records in each {0}": "每 {0}的记录数",
  "Highest lag in each {0}": "每 {0}的最大积压",
  "Requests in each {0}": "每 {0}的请求数",
  "{0}, line {1}": "{0}，第 {1} 行",
  "{0}, offset {1}": "{0}，偏移量 {1}",
  "Its text is not stored, because any part of it could be a secret that cannot be masked.":
    "原文未保存，因为其中任何部分都可能是无法脱敏的敏感信息。",
  "The rest is not stored, because it is too long or could hold a secret.": "其余部分过长或可能含有敏感信息，未保存。",

  // SQL
  "Running…": "运行中…",
  "Waiting. Queries ahead of this one: {0}. Each may take {1}.": "排队中，前面还有 {0} 个查询，每个最长 {1}。",
  "The first {0} rows, in {1}. The CSV has more.": "前 {0} 行，用时 {1}。更多见 CSV。",
  "The CSV ends after {0} rows, at the server's limit. On the server, this writes every row:":
    "CSV 达到服务器的上限，只有前 {0} 行。在服务器上运行以下命令可导出全部：",
  "Bring back my draft": "恢复我的草稿",
  "Go to line {0}": "转到第 {0} 行",
  computed: "即时计算",
};

// prettier-ignore
export const OPERATIONS_COLUMNS: Record<string, [Kind, string, string] | [Kind, string, string, string, string]> = {
  "abuse.clients": ["count", "Clients", "客户端数", "IPv4 addresses and IPv6 /64 networks with a verdict of this kind.", "有此类判定的 IPv4 地址和 IPv6 /64 网段数。"],
  "abuse.top_path": ["url", "Main target", "主要目标", "The path that the most clients were flagged for.", "涉及客户端最多的路径。"],
  "abuse.last_flagged": ["instant", "Last flagged", "最近判定"],
  "crawlers.banned_until": ["instant", "Ban", "封禁", "Whether the client is on the blocklist now, by the server's clock, and the end of its last ban.", "按服务器时间，该客户端当前是否在封禁名单中，以及最近一次封禁的结束时间。"],
  "verdicts.window_end": ["instant", "Window's end", "窗口结束"],
  "ledger.source": ["text", "Log", "日志"],
  "rejects.record": ["text", "Example", "示例", "The latest such record, masked, with its file and line.", "最近一条此类记录（已脱敏），及其所在的文件和行号。"],
};
