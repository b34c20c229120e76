import { expect, test } from "vitest";
import { inChinese, messages, nameInChinese, verb } from "./chinese";
import { tierWords } from "./chinese/delivery";
import { fragments } from "./chinese/fragments";
import { library } from "./chinese/library";

const contents = (files: Record<string, unknown>) => Object.values(files).join("\n");

test("the library's translations are those of its names and descriptions", () => {
  const files = import.meta.glob("../../../backend/library/*/*.yaml", {
    query: "?raw",
    import: "default",
    eager: true,
  });
  const texts = [...contents(files).matchAll(/^(?:name|description): (.*)$/gm)].map(([, text]) => text);
  expect(Object.keys(library).sort()).toEqual([...new Set(texts)].sort());
});

test("the tiers' translations are those of their words, and leave out no human task", () => {
  const files = import.meta.glob("../../../backend/library/*/deliver-*.yaml", {
    query: "?raw",
    import: "default",
    eager: true,
  });
  const unfolded = contents(files).replace(/>-((?:\n {2}.*)+)/g, (_, text) => text.trim().replace(/\n +/g, " "));
  expect(Object.keys(tierWords).filter((words) => !unfolded.includes(`: ${words}`))).toEqual([]);
  const said = [...unfolded.matchAll(/^ *(?:instructions|identity|name): (.*)$/gm)].map(([, text = ""]) => text);
  expect(said.filter((text) => nameInChinese(text) === text)).toEqual([]);
});

test("every translated message is one that Baton writes", () => {
  const source = contents(
    import.meta.glob(
      [
        "../../../backend/{agent/dsh,compat/dshworkflow,contract,delivery,engine,guard,process,projectdocs,remedy,roster,runner,service,workflow,workspace/branch}/*.go",
        "!**/*_test.go",
      ],
      {
        query: "?raw",
        import: "default",
        eager: true,
      },
    ),
  );
  const joined = source
    .replace(/" ?\+\s+"/g, "")
    .replaceAll('\\"', '"')
    .replaceAll("\\n", "\n");
  // Go puts some messages together from parts, which are looked for one by one.
  const seams = /%[\d.[\]]*[a-z]|^The execution|(?=Use up to 64)|(?<=^that of )/;
  const parts = [...messages, ...fragments].flatMap(([format]) => format.split(seams));
  expect(parts.filter((part) => !joined.includes(part))).toEqual([]);
});

test("a translation uses only the arguments that its message has", () => {
  const beyond = [...messages, ...fragments].filter(([format, chinese]) =>
    [...chinese.matchAll(/[$@&#]([1-9])/g)].some(([, number]) => Number(number) > [...format.matchAll(verb)].length),
  );
  expect(beyond).toEqual([]);
});

test("no message is hidden by an earlier one", () => {
  const samples: Record<string, string> = { d: "7", q: '"x"' };
  const hidden = messages.filter(([format, chinese]) => {
    const values: string[] = [];
    const english = format.replace(verb, (_, kind) => values[values.push(samples[kind] ?? "x") - 1] as string);
    return inChinese(english) !== chinese.replace(/[$@&#]([1-9])/g, (_, number) => values[number - 1] as string);
  });
  expect(hidden).toEqual([]);
});

test("a person's description is not taken for a message", () => {
  expect(nameInChinese("Go back to the plan")).toBe("Go back to the plan");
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
  [
    '"rol" is not a key of a node of type agent (did you mean "role"?). Use type, role or model.',
    '"rol" 不是 agent 类型节点（是否想写 "role"？）的键。请使用 type、role 或 model。',
  ],
  ["A rejection needs a reason, which goes to the agent.", "驳回需要填写原因，它会发给智能体。"],
  ["coder failed: It did not finish within its timeout of 5s.", "coder 失败：未能在 5s 的时限内完成。"],
  ["Cannot read a.yaml: no such file or directory.", "无法读取 a.yaml：no such file or directory。"],
  [
    'The agent called bash with "ls" 4 times in a row, and got the same result each time.',
    '智能体连续 4 次以 "ls" 调用 bash，每次结果都相同。',
  ],
  ["A person said: The message is empty.", "人工消息：The message is empty."],
  ["Developer waits for you.", "Developer 等待你处理。"],
  ["a list", "a list"],
  ["constructor", "constructor"],
])("%s", (english, chinese) => expect(inChinese(english)).toBe(chinese));
