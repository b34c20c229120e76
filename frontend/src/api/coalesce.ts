/**
 * Returns a trigger for `work`. Runs never overlap, and one always starts after the last trigger.
 * Between two runs it rests for as long as the first took, so a flood leaves the page usable.
 */
export function coalesce(work: () => Promise<unknown>): () => void {
  let busy = false;
  let due = false;

  async function drain() {
    busy = true;
    while (due) {
      due = false;
      const started = Date.now();
      await work().catch(console.error);
      await new Promise((resolve) => setTimeout(resolve, Date.now() - started));
    }
    busy = false;
  }

  return () => {
    due = true;
    if (!busy) void drain();
  };
}
