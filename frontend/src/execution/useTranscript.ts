import { useEffect, useEffectEvent, useState } from "react";
import { api } from "../api/client";
import type { TranscriptPage } from "../api/generated";
import { useAction } from "../api/queries";
import { heldBytes, slide, windowBytes } from "./blocks";

const pollMs = 40;
const quietPollMs = 400;
const retryMs = 1000;
/** After this many well-filled pages in a row the stream is outrunning the page, which skips to its end. */
const maxBehind = 4;
const busyPageBytes = 16 << 10;

/**
 * The end of an attempt's transcript, growing while it is live. Each read starts at the byte where
 * the last one ended, so nothing is missed or shown twice, whatever became of the connection.
 * What a flood makes it skip is loaded on scrolling up.
 */
export function useTranscript(execution: string, attempt: number, live: boolean, following: boolean) {
  const [pages, setPages] = useState<TranscriptPage[]>([]);
  const [error, setError] = useState<Error | null>(null);

  const now = useEffectEvent(() => ({
    live,
    following,
    after: pages.at(-1)?.end,
    full: heldBytes(pages) >= windowBytes,
  }));

  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of `live` starts the reading again
  useEffect(() => {
    let mounted = true;
    let { after } = now();
    let behind = 0;

    /** Reads on, and reports whether there was anything new. */
    async function read(skip: boolean): Promise<boolean> {
      const page = await api.Transcript({ execution, attempt, after: skip ? undefined : after });
      if (!mounted || page.end === after) return false;
      after = page.end;
      behind = !skip && page.end - page.start > busyPageBytes ? behind + 1 : 0;
      setPages((pages) => slide(skip ? [] : pages, page));
      return true;
    }

    async function follow() {
      for (let delay = pollMs; mounted; await new Promise((resolve) => setTimeout(resolve, delay))) {
        const { live, following, full } = now();
        if (full && !following) continue; // what a person has scrolled up to read must not slide away
        try {
          const grew = await read(following && behind >= maxBehind);
          setError(null);
          if (!grew && !live) return;
          delay = grew ? pollMs : Math.min(delay * 1.2, quietPollMs);
        } catch (error) {
          setError(error as Error);
          delay = retryMs;
        }
      }
    }

    void follow();
    return () => {
      mounted = false;
    };
  }, [execution, attempt, live]);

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
