import type { RunInput } from "../api/generated";

const append = (text: string, paths: string[]) =>
  [text.trimEnd(), ...paths.filter((path) => !text.split("\n").includes(path))].filter(Boolean).join("\n");

/**
 * Finds a place in the Run form for dropped paths: the input that they were dropped on, or else one
 * that has room for them. What no input takes is named in the request.
 */
export function placeDropped(
  form: { request: string; typed: Record<string, string> },
  inputs: Pick<RunInput, "name" | "type">[],
  paths: string[],
  on?: string,
): typeof form {
  const fits = inputs.filter(
    ({ type }) => type === "files" || ((type === "file" || type === "directory") && paths.length === 1),
  );
  const input =
    fits.find(({ name }) => name === on) ??
    fits.find(({ name, type }) => type === "file" && !form.typed[name]) ??
    fits.find(({ name, type }) => type === "files" || !form.typed[name]);
  if (!input) return { ...form, request: append(form.request, paths) };
  const before = input.type === "files" ? (form.typed[input.name] ?? "") : "";
  return { ...form, typed: { ...form.typed, [input.name]: append(before, paths) } };
}
