const mostShown = 8;

/** The names that could finish what stands before the caret, and where that begins. */
export function complete(names: string[], text: string, caret: number): { from: number; matches: string[] } {
  const before = text.slice(0, caret);
  const [word = ""] = /[\p{L}\p{N}_.[\]"-]*( ==? ?"?[\p{L}\p{N}_-]*)?$/u.exec(before) ?? [];
  const typed = word.toLowerCase();
  const from = caret - word.length;
  // After a whole term, an operator comes next.
  if (!typed && /[^\s!&|(=<>?:,]\s*$/.test(before) && !/\b(and|or|not|in)\s+$/.test(before))
    return { from, matches: [] };
  const others = names.filter((name) => name !== word && (typed || !name.includes(" == ")));
  const starting = others.filter((name) => name.toLowerCase().startsWith(typed));
  const holding = others.filter((name) => name.toLowerCase().indexOf(typed) > 0);
  return { from, matches: [...starting, ...(names.includes(word) ? [] : holding)].slice(0, mostShown) };
}
