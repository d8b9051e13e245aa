// Takes the orders of calls.lua, and asks the gateway with Node's own fetch.
import { createInterface } from "node:readline";

async function call(url, { kind, subject, options }) {
  const reply = await fetch(`${url}/v1/${kind}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ ...options, [kind === "search" ? "query" : "url"]: subject }),
  });
  if (!reply.ok) throw new Error(`status ${reply.status}`);
  return reply.json();
}

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  let result;
  for (let i = 0; i < order.count; i++) result = await call(order.settings.url, order);
  console.log(JSON.stringify(order.is_checked ? result : null));
}
