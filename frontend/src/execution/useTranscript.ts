import { useEffect, useEffectEvent, useState } from "react";
import { api } from "../api/client";
import type { TranscriptPage } from "../api/generated";
import { useAction } from "../api/queries";
import { heldBytes, slide, windowBytes } from "./blocks";

const pollMs = 40;
const quietPollMs = 400;

/**
 * The end of an attempt's transcript, growing while it is live. Each read starts at the byte where
 * the last one ended, so nothing is missed or shown twice, whatever became of the connection.
 */
export function useTranscript(execution: string, attempt: number, live: boolean, isAtEnd: () => boolean) {
  const [pages, setPages] = useState<TranscriptPage[]>([]);
  const [error, setError] = useState<Error | null>(null);

  const now = useEffectEvent(() => ({
    live,
    after: pages.at(-1)?.end,
    // What a person has scrolled up to read must not slide away under them.
    wait: heldBytes(pages) >= windowBytes && !isAtEnd(),
  }));

  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of `live` starts the reading again
  useEffect(() => {
    let mounted = true;
    async function follow() {
      let { after } = now();
      let delay = pollMs;
      while (mounted) {
        const { live, wait } = now();
        try {
          const page = wait ? undefined : await api.Transcript({ execution, attempt, after });
          if (!mounted) return;
          setError(null);
          const grew = page !== undefined && page.end !== after;
          if (grew) {
            after = page.end;
            setPages((pages) => slide(pages, page));
          } else if (!live && !wait) {
            return;
          }
          delay = grew ? pollMs : Math.min(delay * 1.2, quietPollMs);
        } catch (error) {
          setError(error as Error);
          delay = 1000;
        }
        await new Promise((resolve) => setTimeout(resolve, delay));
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
