import { useEffect, useEffectEvent, useState } from "react";
import { api, transport } from "../api/client";
import type { Attempt, TranscriptPage } from "../api/generated";
import { useAction } from "../api/queries";
import { heldBytes, slide, windowBytes } from "./blocks";

const retryMs = 1000;
/** Nobody can read this much in a frame, so after such a page the clicks get their turn. */
const floodBytes = 16 << 10;
const floodRestMs = 100;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
/** A hidden page has no frames, so it also stops reading. */
const nextFrame = () => new Promise(requestAnimationFrame);

/**
 * The end of an attempt's transcript. While the attempt runs, one call at a time waits for more; at
 * any other time nothing is asked. Each read starts at the byte where the last one ended, so nothing
 * is missed or shown twice, whatever became of the connection. What a flood makes it skip is loaded
 * on scrolling up.
 */
export function useTranscript(execution: string, { number: attempt, status }: Attempt, following: boolean) {
  const [pages, setPages] = useState<TranscriptPage[]>([]);
  const [error, setError] = useState<Error | null>(null);
  const held = useEffectEvent(() => ({ end: pages.at(-1)?.end, full: heldBytes(pages) >= windowBytes }));

  useEffect(() => {
    const left = new AbortController();
    let after = held().end;

    /** The next page, or nothing if there will be no more. */
    async function read(): Promise<TranscriptPage | undefined> {
      if (after === undefined) return api.Transcript({ execution, attempt });
      if (status !== "running" && (await api.Transcript({ execution, attempt })).end <= after) return;
      // A browser has few connections, so one that nobody waits for is given up.
      return (await transport.call("FollowTranscript", [execution, attempt, after], left.signal)) as TranscriptPage;
    }

    async function follow() {
      while (!left.signal.aborted) {
        try {
          const page = await read();
          if (left.signal.aborted) return;
          setError(null);
          // What a person has scrolled up to read must not slide away.
          if (!page || (!following && (held().full || page.start !== after))) return;
          if (page.end !== after) setPages((pages) => slide(pages, page));
          after = page.end;
          if (page.end - page.start > floodBytes) await sleep(floodRestMs);
          await nextFrame();
        } catch (error) {
          if (!left.signal.aborted) setError(error as Error);
          await sleep(retryMs);
        }
      }
    }

    void follow();
    return () => left.abort();
  }, [execution, attempt, status, following]);

  const before = pages[0]?.start ?? 0;
  const earlier = useAction(async () => {
    const page = await api.Transcript({ execution, attempt, before });
    setPages((pages) => (pages[0]?.start === before ? [page, ...pages] : pages));
  });

  return {
    pages,
    error: error ?? earlier.error,
    loadEarlier: before > 0 && !earlier.isPending && !earlier.error ? earlier.mutate : undefined,
  };
}
