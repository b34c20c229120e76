const units: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400_000],
  ["month", 30 * 86_400_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

/** The ways that numbers and times are written in one language. */
export function formats(language: string) {
  const number = (options?: Intl.NumberFormatOptions) => new Intl.NumberFormat(language, options).format;
  const unit = (name: string, maximumFractionDigits = 0) =>
    number({ style: "unit", unit: name, unitDisplay: "narrow", maximumFractionDigits });
  const [millis, seconds, minutes, hours] = [unit("millisecond"), unit("second"), unit("minute"), unit("hour")];
  const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto", style: "narrow" });
  const dateTime = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "medium" });
  const day = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeZone: "UTC" });
  const month = new Intl.DateTimeFormat(language, { year: "numeric", month: "short", timeZone: "UTC" });
  const cents = number({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
  const fraction = number({ maximumSignificantDigits: 2 });
  const tenths = number({ maximumFractionDigits: 1 });

  return {
    count: number(),
    compact: number({ notation: "compact", maximumFractionDigits: 1 }),
    percent: number({ style: "percent" }),
    dateTime: (time: string) => dateTime.format(new Date(time)),
    /** A date such as 2027-01-31, or a month such as 2027-01. */
    day: (date: string) => (date.length > "2027-01".length ? day : month).format(new Date(date)),
    /** An amount below a cent keeps its digits, so that it never reads as free. */
    money: (amount: number, currency: string) =>
      `${amount > 0 && amount < 0.01 ? fraction(amount) : cents(amount)} ${currency}`.trim(),
    bytes(size: number) {
      if (size < 1000) return `${size} B`;
      if (size < 1e6) return `${tenths(size / 1e3)} kB`;
      return size < 1e9 ? `${tenths(size / 1e6)} MB` : `${tenths(size / 1e9)} GB`;
    },
    duration(ms: number) {
      const whole = Math.floor(ms / 1000);
      if (whole < 1) return millis(Math.max(ms, 0));
      if (whole < 60) return seconds(whole);
      if (whole < 3600) return `${minutes(Math.floor(whole / 60))} ${seconds(whole % 60)}`;
      return `${hours(Math.floor(whole / 3600))} ${minutes(Math.floor(whole / 60) % 60)}`;
    },
    /** `ms` is negative in the past. */
    relative(ms: number) {
      const [name, size] = units.find(([, size]) => Math.abs(ms) >= size) ?? ["second", Infinity];
      return relative.format(Math.trunc(ms / size), name);
    },
  };
}
