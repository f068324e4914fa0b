import { messageOf, setText } from "../playground/hud/dom.js";

let running = 0;

/** Runs a job. The page is marked busy meanwhile, and shows the error if it fails. */
export async function runJob(job: () => Promise<void>): Promise<void> {
  document.body.ariaBusy = String(++running > 0);
  try {
    await job();
  } catch (error) {
    setText("problem", messageOf(error));
  }
  document.body.ariaBusy = String(--running > 0);
}

/** Returns a way to ask for a job. However often it is asked for while it runs, it runs just once more. */
export function coalesced(job: () => Promise<void>): () => void {
  let [wanted, started] = [false, false];
  const run = async (): Promise<void> => {
    for (started = true; wanted; ) {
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
