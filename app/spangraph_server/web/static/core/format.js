// Numbers, scales and periods in words. What a document does not establish is said to be unknown, never left blank.

import { clamp } from "./dom.js";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const SCALES = { 1e3: "thousands", 1e6: "millions", 1e9: "billions", 1e12: "trillions" };
const NUMBERS = Array.from(
  { length: 10 },
  (_, places) => new Intl.NumberFormat("en-US", { minimumFractionDigits: places, maximumFractionDigits: 9 }),
);

export const number = (value, places = 0) => NUMBERS[places].format(value || 0).replace("-", "−");

/** A figure's value, with the decimals that it was printed with. */
export function figure({ value, text }) {
  const places = text.replace(/\D/g, "").length - Math.trunc(Math.abs(value)).toFixed().length;
  return number(value, clamp(places, 0, 9));
}

export const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;

export function day(iso) {
  const [year, month, date] = iso.slice(0, 10).split("-").map(Number);
  return `${date} ${MONTHS[month - 1]} ${year}`;
}

/** Rounded down, so that nothing is shown as surer than it is. */
export const confidence = (share) => `${Math.min(Math.floor(share * 100 + 1e-9), 99)}%`;

export function periodLength(months) {
  return months == null ? "length unknown" : months === 0 ? "balance" : count(months, "month");
}

export function period(value) {
  const { end, months } = value ?? {};
  if (!end) return months == null ? "Period unknown" : `${months ? periodLength(months) : "Balance"}, date unknown`;
  if (months == null) return `${day(end)}, length unknown`;
  return months ? `${periodLength(months)} to ${day(end)}` : `Balance at ${day(end)}`;
}

/** "USD millions", "USD/share" or "percent", for anything with a `scale` and a `unit`. */
export function measure({ scale, unit }) {
  if (scale == null) return unit ? `${unit}, scale unknown` : "scale unknown";
  if (scale === 1) return unit ?? "units";
  return [unit, SCALES[scale] ?? `× ${number(scale)}`].filter(Boolean).join(" ");
}

/** "Q2 2024" or "FY 2023", by the document's own naming of its year. */
export function issue({ period_months: months, period_year: year, period_end: end }) {
  if (year && months === 12) return `FY ${year}`;
  if (year && [3, 6, 9].includes(months)) return `Q${months / 3} ${year}`;
  return end ? day(end) : year ? String(year) : null;
}

/** What to call a span: its row, or the heading that it stands under. */
export const label = (span) => span.context.row ?? span.context.section ?? span.context.title ?? `Page ${span.page}`;

export const joined = (...parts) => [...new Set(parts.filter(Boolean))].join(" · ");

/** The headings that a span stands under, apart from the one that names it. */
export const headings = (span) =>
  joined(...[span.context.column, span.context.title].filter((text) => text !== label(span)));
