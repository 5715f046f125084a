"""Sends the log bodies on standard input with OpenTelemetry's own SDK, which OTEL_* variables configure.

It runs in a process of its own, with build/otel on its path. It prints the result of each export.
"""

import ast
import sys

from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor


class Exporter(OTLPLogExporter):
    def export(self, batch):
        result = super().export(batch)
        print(result.name)
        return result


provider = LoggerProvider()
provider.add_log_record_processor(BatchLogRecordProcessor(Exporter(), schedule_delay_millis=3_600_000))
for body in ast.literal_eval(sys.stdin.read()):
    provider.get_logger("nginx").emit(body=body)
provider.shutdown()
