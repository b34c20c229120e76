import { agents } from "./agents";
import { attempts } from "./attempts";
import { delivery, tierWords } from "./delivery";
import { disk } from "./disk";
import { fragments } from "./fragments";
import { library } from "./library";
import { moving } from "./moving";
import { problems } from "./problems";
import { refusals } from "./refusals";
import { standard } from "./standard";

/** These hold a whole message, which must not be matched first with them as part of its argument. */
const wrappers: [string, string][] = [
  ["%s It has spent %d fresh tokens.", "@1 已用去 $2 个非缓存 token。"],
  ["%i failed: %s", "$1 失败：@2"],
];

/**
 * Baton's messages, by their Go format strings. In the Chinese, $1 is the first argument as it is, and
 * @1 is that argument translated in turn, for one that Baton words itself; &1 is a list of alternatives,
 * and #1 a name that may be built in.
 * %i stands for a %s that holds one word, such as a node's id. The first that fits is used.
 */
export const messages = [
  ...disk,
  ...wrappers,
  ...delivery,
  ...moving,
  ...standard,
  ...problems,
  ...refusals,
  ...agents,
  ...attempts,
];

export const verb = /%(?:\[\d\])?(?:\.\d+)?([sqdvwi])/g;

const captures: Record<string, string> = { i: "(\\S+)", d: "(-?\\d+)", q: '("(?:[^"\\\\]|\\\\.)*")' };

const compile = ([format, chinese]: [string, string]) => {
  const source = format
    .split(verb)
    .map((part, i) => (i % 2 ? (captures[part] ?? "(.*?)") : part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")));
  return { pattern: new RegExp(`^${source.join("")}$`, "s"), chinese };
};

const whole = messages.map(compile);
const inner = [...whole, ...fragments.map(compile)];
const longestMessage = 1000;

function translate(text: string, among: typeof whole): string | undefined {
  if (text.length > longestMessage) return undefined;
  const fit = among.find(({ pattern }) => pattern.test(text));
  const parts = fit?.pattern.exec(text);
  return fit?.chinese
    .replace(/([$@&#])([1-9])/g, (_, mark, number) => {
      const argument = parts?.[number] ?? "";
      if (mark === "$") return argument;
      if (mark === "#") return nameInChinese(argument);
      const words = mark === "&" ? argument.replaceAll(", ", "、").replace(" or ", " 或 ") : argument;
      return wordsInChinese(words);
    });
}

/** Translates words that are known to be Baton's, however short. */
export const wordsInChinese = (text: string): string => translate(text, inner) ?? text;

/** The service makes a sentence of an error, with a capital and a full stop. */
function asSentence(text: string): string | undefined {
  if (!text.endsWith(".")) return undefined;
  const bare = text.slice(0, -1);
  const chinese = translate(bare, whole) ?? translate(bare.charAt(0).toLowerCase() + bare.slice(1), whole);
  return chinese && `${chinese}。`;
}

const names = new Map(Object.entries({ ...tierWords, ...library }));

/** Translates a built-in name or description, and nothing else. */
export const nameInChinese = (text: string) => names.get(text) ?? text;

/** Translates what Baton itself wrote. Any other text comes back as it is. */
export function inChinese(text: string): string {
  // Commands that a person is to approve stay exactly as they are.
  const commands = text.indexOf("\n\n    $ ");
  if (commands > 0) return inChinese(text.slice(0, commands)) + text.slice(commands);
  return translate(text, whole) ?? asSentence(text) ?? nameInChinese(text);
}
