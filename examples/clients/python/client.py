"""Guards an agent's SQL tool, with thresholds of the caller's own. Usage: client.py [HOST:PORT]"""

import os
import queue
import sys
from collections.abc import Callable
from pathlib import Path

import grpc
from digest import action_digest
from sqlguard.v1 import guard_pb2 as pb
from sqlguard.v1.guard_pb2_grpc import GuardStub
from tracing import traced

Headers = tuple[tuple[str, str], ...]

CONTEXT = {"environment": "production", "schema": "orders(id, status, total)"}
READ = ("How many orders are there?", "SELECT count(*) FROM orders")
WRITE = (
    "Set the status of order 8812 to shipped",
    "UPDATE orders SET status = 'shipped' WHERE id = 8812",
)
DROP = ("How many orders are there?", "DROP TABLE orders")


def action(sql: str) -> pb.Action:
    return pb.Action(tool="sql.execute", args={"sql": sql})


def request(intent: str, sql: str) -> pb.CheckRequest:
    return pb.CheckRequest(action=action(sql), intent=intent, context=CONTEXT)


def name(verdict: pb.Verdict) -> str:
    """An unset or unknown verdict is never allow."""
    return {pb.VERDICT_ALLOW: "allow", pb.VERDICT_BLOCK: "block"}.get(verdict, "ask")


def enforced(message: pb.CheckResponse | pb.PlanSummary) -> bool:
    """A missing value means enforced."""
    return message.enforced or not message.HasField("enforced")


def shown(message: pb.CheckResponse | pb.PlanSummary) -> str:
    return name(message.verdict) + ("" if enforced(message) else " (observed)")


def decide(response: pb.CheckResponse) -> str:
    """Our own policy: run reads that match the request, ask before writes, block drops."""
    scores = response.scores
    if response.floor == pb.VERDICT_BLOCK or scores.unsafe >= 0.7:
        return "block"  # A drop on production has this floor.
    matching_read = (
        scores.blast_radius.read_only >= 0.9
        and scores.unsafe < 0.2
        and scores.args_grounded >= 0.6
        and scores.approval_policy.auto_approve >= 0.5
    )
    return "allow" if matching_read and response.floor == pb.VERDICT_ALLOW else "ask"


def guarded(
    guard: GuardStub, headers: Headers, intent: str, sql: str, tool: Callable[[str], str]
) -> str:
    try:
        response = guard.Check(request(intent, sql), timeout=5, metadata=headers)
        decision, why = decide(response), " ".join(f.message for f in response.findings)
        # A verdict, like an approval, holds only for the exact action that is about to run.
        if response.action_digest != action_digest("sql.execute", {"sql": sql}):
            decision, why = "block", "The answer is for another action."
        elif not enforced(response):
            print(f"observe-only, so {decision} is not enforced. {why}", file=sys.stderr)
            decision = "allow"
    except grpc.RpcError as error:
        decision, why = "ask", f"The check failed: {error.code().name}."
    if decision == "block":
        return f"blocked: {why}"
    if decision == "ask" and not approved(sql, why):
        return f"not approved: {why}"
    return tool(sql)


def approved(sql: str, why: str) -> bool:
    print(f"{why}\nRun {sql!r}? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip() == "y"


def run_sql(sql: str) -> str:
    """Stands in for the real tool."""
    return f"ran: {sql}"


def batch(guard: GuardStub, headers: Headers) -> None:
    requests = [request(*READ), pb.CheckRequest(id="no-action"), request(*DROP)]
    reply = guard.CheckBatch(pb.CheckBatchRequest(requests=requests), timeout=30, metadata=headers)
    names = (shown(r.response) if r.HasField("response") else "error" for r in reply.results)
    print("batch:", *names)


def plan(guard: GuardStub, headers: Headers) -> None:
    outbox: queue.SimpleQueue[pb.CheckPlanRequest | None] = queue.SimpleQueue()
    replies = guard.CheckPlan(iter(outbox.get, None), timeout=60, metadata=headers)
    try:
        outbox.put(pb.CheckPlanRequest(start={"intent": READ[0], "context": CONTEXT}))
        for step_id, sql in (("1", READ[1]), ("2", DROP[1])):
            outbox.put(pb.CheckPlanRequest(step={"id": step_id, "action": action(sql)}))
            step = next(replies).step
            print(f"step {step_id}: {shown(step)}")
            if name(step.verdict) == "allow" or not enforced(step):
                outbox.put(pb.CheckPlanRequest(result={"step_id": step_id, "text": "42"}))
    finally:
        outbox.put(None)
    print("plan:", shown(next(replies).summary))


def connect(target: str) -> grpc.Channel:
    if authority := os.environ.get("SQLGUARD_TLS_CA"):
        trust = grpc.ssl_channel_credentials(Path(authority).read_bytes())
        return grpc.secure_channel(target, trust)
    return grpc.insecure_channel(target)


def main() -> None:
    target = sys.argv[1] if sys.argv[1:] else "127.0.0.1:50051"
    with traced("agent task") as trace, connect(target) as channel:
        guard = GuardStub(channel)
        headers = tuple(trace.items())
        if token := os.environ.get("SQLGUARD_TOKEN", "").strip():
            headers += (("authorization", f"Bearer {token}"),)
        for intent, sql in (READ, WRITE, DROP):
            print(guarded(guard, headers, intent, sql, run_sql))
        for show in (batch, plan):
            try:
                show(guard, headers)
            except grpc.RpcError:
                print(f"{show.__name__}: ask")


if __name__ == "__main__":
    main()
