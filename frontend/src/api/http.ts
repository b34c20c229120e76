import { createParser } from "eventsource-parser";
import { t } from "i18next";
import { CallError, connection, type Transport } from "./transport";

const reconnectMs = 1000;
/** The server sends something every 10 s, so a stream this silent has died, as after a sleep. */
const silenceMs = 25_000;

/** Moves the token out of the address bar and the history, and keeps it for reloads of this tab. */
function takeToken(): string {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (token !== null) {
    sessionStorage.setItem("token", token);
    url.searchParams.delete("token");
    history.replaceState(null, "", url);
  }
  return sessionStorage.getItem("token") ?? "";
}

export function httpTransport(): Transport {
  const headers = { Authorization: `Bearer ${takeToken()}` };

  async function request(path: string, init: RequestInit): Promise<Response> {
    const response = await fetch(`/api/${path}`, { ...init, headers }).catch((cause) => {
      throw new Error(t("connection.unreachable"), { cause });
    });
    if (response.status === 401) connection.set("unauthorized");
    if (!response.ok) throw new CallError(await response.json());
    return response;
  }

  async function stream(onChange: () => void) {
    const silence = new AbortController();
    const watch = () => setTimeout(() => silence.abort(), silenceMs);
    let watchdog = watch();
    try {
      const { body } = await request("changes", { signal: silence.signal });
      connection.set("connected");
      const parser = createParser({ onEvent: onChange });
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        clearTimeout(watchdog);
        watchdog = watch();
        parser.feed(chunk.value);
      }
    } finally {
      clearTimeout(watchdog);
    }
  }

  function listen(onChange: () => void) {
    const reconnect = () => {
      if (connection.get() === "unauthorized") return;
      connection.set("lost");
      setTimeout(listen, reconnectMs, onChange);
    };
    stream(onChange).then(reconnect, reconnect);
  }

  return {
    call: async (method, args, signal) =>
      (await request(method, { method: "POST", body: JSON.stringify(args), signal })).json(),
    listen,
  };
}
