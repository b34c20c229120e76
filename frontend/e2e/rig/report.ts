/** Prints a row of the benchmark table, with the median of some times. */
export function report(name: string, times: number[]) {
  const median = times.sort((a, b) => a - b)[times.length >> 1] ?? 0;
  process.stdout.write(`${name.padEnd(48)}${median.toFixed(0).padStart(9)} ms\n`);
}
