import { messageOf, setText } from "../playground/hud/dom.js";

let running = 0;

/** Runs a job. The page is marked busy meanwhile, and shows the error if it fails. */
export async function runJob(job: () => Promise<void>): Promise<void> {
  running += 1;
  document.body.ariaBusy = "true";
  try {
    await job();
  } catch (error) {
    setText("problem", messageOf(error));
  }
  running -= 1;
  document.body.ariaBusy = String(running > 0);
}

/** Returns a way to ask for a job. However often it is asked for while it runs, it runs just once more. */
export function coalesced(job: () => Promise<void>): () => void {
  let wanted = false;
  let started = false;
  const run = async (): Promise<void> => {
    started = true;
    while (wanted) {
      wanted = false;
      await runJob(job);
    }
    started = false;
  };
  return () => {
    wanted = true;
    if (!started) void run();
  };
}

export function nextFrame(): Promise<number> {
  return new Promise(requestAnimationFrame);
}
