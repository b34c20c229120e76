import { expect, test } from "vitest";
import { placeDropped } from "./dropped";

const inputs = [
  { name: "topic", type: "text" },
  { name: "brief", type: "file" },
  { name: "sources", type: "files" },
];
const place = (typed: Record<string, string>, paths: string[], on?: string) =>
  placeDropped({ request: "", typed }, inputs, paths, on).typed;

test("a file goes to the input that it was dropped on, and replaces what was there", () => {
  expect(place({ brief: "/old" }, ["/new"], "brief")).toEqual({ brief: "/new" });
  expect(place({}, ["/new"], "sources")).toEqual({ sources: "/new" });
});

test("elsewhere, files go where there is room, each once", () => {
  expect(place({}, ["/a"], "topic")).toEqual({ brief: "/a" });
  expect(place({ brief: "/old" }, ["/a"])).toEqual({ brief: "/old", sources: "/a" });
  expect(place({ sources: "/a\n" }, ["/a", "/b c"], "brief")).toEqual({ sources: "/a\n/b c" });
});

test("without an input for them, they are named in the request", () => {
  expect(placeDropped({ request: "Read these:", typed: {} }, [], ["/a", "/b"]).request).toBe("Read these:\n/a\n/b");
});
