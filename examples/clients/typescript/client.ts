// Guards an agent's SQL tool. Usage: npm start -- [HOST:PORT]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { credentials, loadPackageDefinition, Metadata } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import type { ProtoGrpcType } from "./target/gen/guard";
import type { CheckBatchResponse__Output } from "./target/gen/sqlguard/v1/CheckBatchResponse";
import type { CheckPlanResponse__Output } from "./target/gen/sqlguard/v1/CheckPlanResponse";
import type { CheckResponse__Output } from "./target/gen/sqlguard/v1/CheckResponse";

const definition = loadSync("sqlguard/v1/guard.proto", {
  includeDirs: [join(__dirname, "../../../../../proto/src/main/proto")],
  keepCase: true,
  enums: String,
  defaults: true,
  oneofs: true,
});
const { Guard } = (loadPackageDefinition(definition) as unknown as ProtoGrpcType).sqlguard.v1;
const { SQLGUARD_TLS_CA: authority, SQLGUARD_TOKEN: token } = process.env;
const guard = new Guard(
  process.argv[2] ?? "127.0.0.1:50051",
  authority ? credentials.createSsl(readFileSync(authority)) : credentials.createInsecure(),
);
const headers = new Metadata();
if (token) headers.set("authorization", `Bearer ${token.trim()}`);
const terminal = createInterface({ input: process.stdin });
const answers = terminal[Symbol.asyncIterator]();

type Task = { intent: string; sql: string };
const context = { environment: "production", schema: "orders(id, status, total)" };
const read = { intent: "How many orders are there?", sql: "SELECT count(*) FROM orders" };
const write = {
  intent: "Set the status of order 8812 to shipped",
  sql: "UPDATE orders SET status = 'shipped' WHERE id = 8812",
};
const drop = { intent: read.intent, sql: "DROP TABLE orders" };

const action = (sql: string) => ({
  tool: "sql.execute",
  args: { fields: { sql: { stringValue: sql } } },
});
const request = ({ intent, sql }: Task) => ({ action: action(sql), intent, context });
const within = (seconds: number) => ({ deadline: Date.now() + seconds * 1000 });

/** An unset or unknown verdict is never allow. */
const name = (verdict?: string) =>
  verdict === "VERDICT_ALLOW" ? "allow" : verdict === "VERDICT_BLOCK" ? "block" : "ask";

type Answer = { verdict?: string; enforced?: boolean } | null | undefined;
/** A missing value means enforced. */
const observed = (answer: Answer) => answer?.enforced === false;
const shown = (answer: Answer) => name(answer?.verdict) + (observed(answer) ? " (observed)" : "");

async function guarded(task: Task, tool: (sql: string) => string): Promise<string> {
  // A failed check leaves no response, which comes out as ask.
  const response = await new Promise<CheckResponse__Output | undefined>((resolve) =>
    guard.check(request(task), headers, within(5), (_error, reply) => resolve(reply)),
  );
  const verdict = name(response?.verdict);
  const why = response?.findings.map((f) => f.message).join(" ") ?? "The check failed.";
  if (observed(response)) {
    console.error(`observe-only, so ${verdict} is not enforced. ${why}`);
    return tool(task.sql);
  }
  if (verdict === "block") return `blocked: ${why}`;
  if (verdict === "ask" && !(await approved(task.sql, why))) return `not approved: ${why}`;
  return tool(task.sql);
}

async function approved(sql: string, why: string): Promise<boolean> {
  process.stderr.write(`${why}\nRun ${JSON.stringify(sql)}? [y/N] `);
  return (await answers.next()).value?.trim() === "y";
}

async function batch(): Promise<void> {
  const requests = [request(read), { id: "no-action" }, request(drop)];
  const { results } = await new Promise<CheckBatchResponse__Output>((resolve, reject) =>
    guard.checkBatch({ requests }, headers, within(30), (error, reply) =>
      reply ? resolve(reply) : reject(error),
    ),
  );
  console.log("batch:", ...results.map((r) => (r.response ? shown(r.response) : "error")));
}

async function plan(): Promise<void> {
  const stream = guard.checkPlan(headers, within(60));
  const replies: AsyncIterator<CheckPlanResponse__Output> = stream[Symbol.asyncIterator]();
  stream.write({ start: { intent: read.intent, context } });
  for (const [id, sql] of Object.entries({ 1: read.sql, 2: drop.sql })) {
    stream.write({ step: { id, action: action(sql) } });
    const step = (await replies.next()).value?.step;
    console.log(`step ${id}: ${shown(step)}`);
    if (name(step?.verdict) === "allow" || observed(step)) {
      stream.write({ result: { step_id: id, text: "42" } });
    }
  }
  stream.end();
  console.log("plan:", shown((await replies.next()).value?.summary));
}

async function main(): Promise<void> {
  const runSql = (sql: string) => `ran: ${sql}`; // Stands in for the real tool.
  for (const task of [read, write, drop]) console.log(await guarded(task, runSql));
  await batch().catch(() => console.log("batch: ask"));
  await plan().catch(() => console.log("plan: ask"));
  terminal.close();
  guard.close();
}

void main();
