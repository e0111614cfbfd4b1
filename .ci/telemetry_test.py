"""Runs the server and the Python client against a receiver built on the opentelemetry-proto stubs.

Usage: telemetry_test.py LAUNCHER
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import grpc
from opentelemetry.proto.collector.metrics.v1 import metrics_service_pb2, metrics_service_pb2_grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

CLIENT = Path(__file__).parent.parent / "examples/clients/python/client.py"
QUIET = {name: value for name, value in os.environ.items() if not name.startswith("OTEL_")}
# Words of the client's SQL and intents, and of the error that its bad batch item gets.
PRIVATE = ("orders", "shipped", "SELECT", "How many", "is required")


class Receiver:
    def __init__(self, reply: Any) -> None:
        self.reply = reply
        self.requests: list[Any] = []

    def Export(self, request: Any, _context: Any) -> Any:  # noqa: N802
        self.requests.append(request)
        return self.reply


@contextmanager
def serving(variables: dict[str, str], *options: str) -> Iterator[str]:
    command = [sys.argv[1], "serve", "--port", "0", "--budget-ms", "5000", *options]
    with subprocess.Popen(command, env=QUIET | variables, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield f"127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.terminate()


def run_client(target: str, variables: dict[str, str]) -> None:
    command = [sys.executable, str(CLIENT), target]
    subprocess.run(command, env=QUIET | variables, input=b"n\n" * 3, check=True, timeout=120)


def check_trace(requests: list[Any], audit_log: Path) -> None:
    spans = {
        span.span_id: span
        for request in requests
        for resource in request.resource_spans
        for scope in resource.scope_spans
        for span in scope.spans
    }

    def path(span: Any) -> str:
        return (path(spans[span.parent_span_id]) + " > " if span.parent_span_id else "") + span.name

    paths = set(map(path, spans.values()))
    print(*sorted(paths), sep="\n")
    for rpc in ("Check", "CheckBatch", "CheckPlan"):
        for stage in ("analysis", "queue", "model"):
            assert (
                f"agent task > sqlguard.v1.Guard/{rpc} > sqlguard.check > sqlguard.{stage}" in paths
            )
    traces = {span.trace_id.hex() for span in spans.values()}
    assert len(traces) == 1, traces
    entries = [json.loads(line) for line in audit_log.read_text().splitlines()]
    assert {entry["trace_id"] for entry in entries} == traces
    assert len(entries) == sum(span.name == "sqlguard.check" for span in spans.values()) == 7


def check_exports(work: Path) -> None:
    traces = Receiver(trace_service_pb2.ExportTraceServiceResponse())
    metrics = Receiver(metrics_service_pb2.ExportMetricsServiceResponse())
    receiver = grpc.server(ThreadPoolExecutor(2))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(traces, receiver)
    metrics_service_pb2_grpc.add_MetricsServiceServicer_to_server(metrics, receiver)
    port = receiver.add_insecure_port("127.0.0.1:0")
    receiver.start()
    with socket.create_server(("127.0.0.1", 0)) as free:
        scrape_port = free.getsockname()[1]
    otlp = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}"}
    both = {
        "OTEL_METRICS_EXPORTER": "otlp,prometheus",
        "OTEL_EXPORTER_PROMETHEUS_PORT": str(scrape_port),
    }
    with serving(otlp | both, "--audit-log", str(work / "audit")) as target:
        run_client(target, otlp)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        scraped = direct.open(f"http://127.0.0.1:{scrape_port}/metrics").read().decode()
    receiver.stop(None).wait()

    check_trace(traces.requests, work / "audit")
    pushed = str(metrics.requests)
    for name in ("decisions", "findings", "check.duration", "model.batch_size", "breaker.open"):
        assert f'"sqlguard.{name}"' in pushed, name
        assert f"sqlguard_{name.replace('.', '_')}" in scraped, name
    everything = str(traces.requests) + pushed + scraped
    assert not [word for word in PRIVATE if word in everything]


def check_silence(work: Path) -> None:
    options = {"JAVA_OPTS": f"-Xlog:class+load:file={work}/classes"}
    with serving(options, "--rules-only") as target:
        run_client(target, {})
    classes = (work / "classes").read_text()
    assert " dev.sqlguard.service.grpc.PlanStream " in classes
    assert " io.opentelemetry." not in classes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check_exports(Path(folder))
        check_silence(Path(folder))
    print("telemetry: ok")
