#include "cli/program.h"

namespace logsmelt::cli {

Command program() {
  return {
      .name = "logsmelt",
      .summary = "Turns HTTP traffic logs into clean, masked, geolocated tables and answers.",
      .examples =
          "logsmelt ingest /var/log/nginx\nlogsmelt report traffic\nlogsmelt stats access.log --report kpi",
      .subcommands = {ingest_command(),    report_command(),      sql_command(),     stats_command(),
                      pipe_command(),      serve_command(),       explain_command(), formats_command(),
                      check_command(),     preset_command(),      geo_command(),     detect_command(),
                      blocklist_command(), replay_command(),      remove_command(),  erase_command(),
                      relocate_command(),  compact_command(),     prune_command(),   verify_command(),
                      repair_command(),    backup_command(),      publish_command(), ddl_command(),
                      simulate_command(),  completions_command(), manual_command()}};
}

}  // namespace logsmelt::cli
