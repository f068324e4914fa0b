// An end of the Colyseus peer of `hindsight bench net` and `bench hitreg`. Package bench/internal/worker describes the talk.
import { createInterface } from "node:readline";

const answer = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);

// The benchmark reports the first line of a worker that fails.
process.on("uncaughtException", (error) => {
  console.error(error.stack ?? error);
  process.exit(1);
});

function moduleFor(order) {
  if (!order.server) return "./server.js";
  return order.shots > 0 ? "./edge-shooters.js" : "./load.js";
}

let running;
for await (const line of createInterface({ input: process.stdin })) {
  if (running) {
    answer({ at: new Date(), ...running.totals() });
    continue;
  }
  const order = JSON.parse(line);
  const { start } = await import(moduleFor(order));
  running = await start(order);
  answer({ address: running.address });
}
process.exit();
