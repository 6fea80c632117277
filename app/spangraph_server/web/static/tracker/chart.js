// A series as small bars. Bars, since a line would join periods of different lengths and bridge the gaps.

import { svg } from "../core/dom.js";
import { basis, needsReview, stated } from "./series.js";

const [WIDTH, HEIGHT] = [96, 26];

export function chart(series) {
  const values = series.points
    .map(({ match }) => stated(series, match))
    .map((entry) => (entry?.own ? null : entry?.value));
  const known = values.filter((value) => value != null);
  if (!known.length) return null;
  const [low, high] = [Math.min(0, ...known), Math.max(0, ...known)];
  const y = (value) => 1 + ((high - value) / (high - low || 1)) * (HEIGHT - 2);
  const step = Math.min(WIDTH / values.length, 16);
  const bar = (point, index) => {
    const [value, x, width] = [values[index], index * step + 0.5, 0.7 * step];
    if (value == null) return svg("circle.gap", { cx: x + width / 2, cy: Math.min(y(0), HEIGHT - 2), r: 1 });
    const otherLength = point.match.period?.months !== basis(series).period?.months;
    const kind = needsReview(point) ? "uncertain" : point.restatement ? "restated" : otherLength && "unlike";
    return svg("rect", {
      class: kind,
      x,
      width,
      y: Math.min(y(value), y(0)),
      height: Math.max(Math.abs(y(value) - y(0)), 1),
      rx: 1,
    });
  };
  return svg("svg.chart", { width: WIDTH, height: HEIGHT, "aria-hidden": "true" }, series.points.map(bar));
}
