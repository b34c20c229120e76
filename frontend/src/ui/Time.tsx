import { useEffect, useState } from "react";
import { useFormat } from "../i18n";

/** The time, renewed every so often; never, if `everyMs` is 0. */
export function useNow(everyMs: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (everyMs === 0) return;
    const timer = setInterval(() => setTick((tick) => tick + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function Ago({ time }: { time: string }) {
  const format = useFormat();
  const now = useNow(30_000);
  return (
    <time dateTime={time} title={format.dateTime(time)}>
      {format.relative(Date.parse(time) - now)}
    </time>
  );
}

/** How long something took, or has taken so far. What was cut off has no known length. */
export function Elapsed({ of }: { of: { started_at: string; ended_at: string | null; status: string } }) {
  const format = useFormat();
  const going = !of.ended_at && of.status !== "interrupted";
  const now = useNow(going ? 1000 : 0);
  if (!going && !of.ended_at) return "–";
  return format.duration((of.ended_at ? Date.parse(of.ended_at) : now) - Date.parse(of.started_at));
}
