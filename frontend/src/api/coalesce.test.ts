import { afterEach, expect, test, vi } from "vitest";
import { coalesce } from "./coalesce";

afterEach(() => vi.useRealTimers());

test("a flood of triggers during a run gives exactly one more run", async () => {
  vi.useFakeTimers();
  const work = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 100)));
  const trigger = coalesce(work);
  for (let i = 0; i < 50; i++) trigger();
  await vi.advanceTimersByTimeAsync(150);
  expect(work).toHaveBeenCalledTimes(1);
  await vi.runAllTimersAsync();
  expect(work).toHaveBeenCalledTimes(2);
  trigger();
  expect(work).toHaveBeenCalledTimes(3);
});
