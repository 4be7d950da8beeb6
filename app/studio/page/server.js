// Asking the server. Every answer is an object; one that `failed` has `problems` that say why.

const RETRY_MS = 500;

/** Sends "lost" when the studio stops answering, and "back" once it answers again. */
export const connection = new EventTarget();
let isLost = false;

export async function ask(question, details = {}, signal = undefined) {
  const body = details instanceof Blob ? details : JSON.stringify(details);
  try {
    const response = await fetch(`api/${question}`, { method: "POST", body, signal });
    if (response.status === 413) return failure("this is too large for the studio");
    if (!response.ok) return failure(`the studio could not answer (${response.status})`, "its terminal may say why");
    const isJson = response.headers.get("Content-Type") === "application/json";
    return isJson ? await response.json() : { blob: await response.blob() };
  } catch {
    if (signal?.aborted) return { cancelled: true };
    awaitReturn();
    return { ...failure("the studio is not running"), offline: true };
  }
}

async function awaitReturn() {
  if (isLost) return;
  isLost = true;
  connection.dispatchEvent(new Event("lost"));
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  while (!(await fetch(".", { method: "HEAD" }).catch(() => null))?.ok);
  isLost = false;
  connection.dispatchEvent(new Event("back"));
}

export function failure(message, hint = "") {
  return { failed: true, problems: [{ message, hint, lines: [] }] };
}

/** Gives a function that runs each job after those that it was given before. */
export function queue() {
  let last = Promise.resolve();
  return (job) => (last = last.then(job, job));
}

/** Run one call of a job at a time. Of the calls that come meanwhile, only the last is run. */
export function latestOnly(job) {
  let waiting = null;
  let running = null;
  async function work() {
    try {
      while (waiting) {
        const details = waiting;
        waiting = null;
        await job(...details);
      }
    } finally {
      running = null;
    }
  }
  return (...details) => {
    waiting = details;
    return (running ??= work());
  };
}
