import { expect, test } from "vitest";
import { inChinese, library, messages } from "./builtin";

const contents = (files: Record<string, unknown>) => Object.values(files).join("\n");

test("the library's translations are those of its names and descriptions", () => {
  const files = import.meta.glob("../../../backend/library/*/*.yaml", {
    query: "?raw",
    import: "default",
    eager: true,
  });
  const texts = [...contents(files).matchAll(/^(?:name|description): (.*)$/gm)].map(([, text]) => text);
  expect(Object.keys(library).sort()).toEqual(texts.sort());
});

test("every translated message is one that Baton writes", () => {
  const source = contents(
    import.meta.glob(["../../../backend/{engine,runner,guard,service,projectdocs}/*.go", "!**/*_test.go"], {
      query: "?raw",
      import: "default",
      eager: true,
    }),
  );
  const joined = source.replace(/" ?\+\s+"/g, "");
  const fragments = messages.flatMap(([english]) => english.replace("The execution", "").split("…"));
  expect(fragments.filter((fragment) => !joined.includes(fragment))).toEqual([]);
});

test.each([
  ["Review what a.b hands to $2.", "请审核 a.b 交给 $2 的内容。"],
  [
    "The check tests failed with exit code 2. It has spent 90 fresh tokens.",
    "检查 tests 未通过，退出码为 2。 已用去 90 个非缓存 token。",
  ],
  ["Shall I review the output of the build?", "Shall I review the output of the build?"],
  [
    "Review the output of design. Accepting it lets Baton run exactly these commands:\n\n    $ go test ./...",
    "请审核 design 的输出。接受后，Baton 将原样运行以下命令：\n\n    $ go test ./...",
  ],
  ["constructor", "constructor"],
])("%s", (english, chinese) => expect(inChinese(english)).toBe(chinese));
