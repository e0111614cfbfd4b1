"""The server under test, driven by the official MCP client."""

import json
import os
import shlex
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import anyio
from anyio.from_thread import start_blocking_portal
from databases import ROOT
from mcp import Client, StdioServerParameters, stdio_client, types

COMMAND = shlex.split(os.environ.get("SQLGUARD_COMMAND", "")) or [str(ROOT / "sqlguard")]
# Far less than a large result would need, and quick to start.
JAVA_OPTS = "-Xmx128m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"
ENVIRONMENT = {**os.environ, "JAVA_OPTS": JAVA_OPTS, "OPT_OUT_TRACKING": "true"}


class Tool:
    def __init__(self):
        self.prompts = []
        # An elicitation action, "error", "silence", or a function that gives one of those.
        self.answer = "decline"

    async def elicit(self, _context, request):
        self.prompts.append(request.message)
        answer = self.answer() if callable(self.answer) else self.answer
        if answer == "silence":
            await anyio.sleep_forever()
        if answer == "error":
            return types.ErrorData(code=types.INTERNAL_ERROR, message="no window")
        return types.ElicitResult(action=answer, content={} if answer == "accept" else None)

    def start(self, name, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, name, arguments)

    def call(self, name, **arguments):
        result = self.start(name, **arguments).result()
        (item,) = result.content
        self.text = item.text
        answer = json.loads(item.text)
        assert result.is_error == ("error" in answer)
        return answer

    def query(self, query, **more):
        return self.call("query_db", query=query, **more)

    def execute(self, query, **more):
        return self.call("execute_sql", query=query, **more)

    def descriptions(self):
        listed = self.portal.call(partial(self.client.list_tools, cache_mode="bypass"))
        return {tool.name: tool.description for tool in listed.tools}

    def log(self):
        return (self.folder / "log").read_text()

    def peak_memory_mb(self):
        status = Path(f"/proc/{(self.folder / 'pid').read_text().strip()}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serve(*options, asks=True, env=None):
    tool = Tool()
    with tempfile.TemporaryDirectory() as folder, start_blocking_portal() as portal:
        tool.folder, tool.portal = Path(folder), portal
        server = StdioServerParameters(
            command="sh",
            args=["-c", 'echo $$ >"$0"; exec "$@"', f"{folder}/pid", *COMMAND, "mcp", *options],
            env=ENVIRONMENT | (env or {}),
        )
        with (tool.folder / "log").open("w") as log:
            client = Client(
                stdio_client(server, errlog=log),
                elicitation_callback=tool.elicit if asks else None,
                read_timeout_seconds=180,
            )
            try:
                with portal.wrap_async_context_manager(client) as tool.client:
                    yield tool
            finally:
                print(tool.log())


def codes(answer):
    return {finding["code"] for finding in answer.get("findings", [])}


def eventually(condition, seconds=30):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.1)
