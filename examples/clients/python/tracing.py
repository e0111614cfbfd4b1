"""Traces the client's work when an OTLP endpoint is set, and does nothing otherwise."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@contextmanager
def traced(name: str) -> Iterator[dict[str, str]]:
    """Yields the W3C headers that put the server's spans under this one."""
    if not any(map(os.environ.get, ENDPOINTS)):
        yield {}
        return
    from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
    from opentelemetry.propagate import inject
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider()  # It sends what is waiting when the process ends.
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    with provider.get_tracer(__name__).start_as_current_span(name):
        headers: dict[str, str] = {}
        inject(headers)
        yield headers
