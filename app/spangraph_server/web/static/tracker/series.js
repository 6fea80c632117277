// What a series' points mean for showing them: their standing, and their values on one scale.

import * as format from "../core/format.js";
import { isFigure } from "../core/spans.js";

/** The user's word comes before the matcher's. */
export function standing(series, point) {
  if (point.review) return point.review;
  return point.match && point.match.id === series.span?.id ? "picked" : point.status;
}

export const needsReview = (point) => point.status === "uncertain" && !point.review;

/** A series with one review just saved, and its other points as they were. */
export function withReview(series, saved) {
  const status = saved.match ? "matched" : "absent";
  const reviewed = { ...saved, status, confidence: 1, evidence: [], alternatives: [], restatement: null };
  return { ...series, points: series.points.map((point) => (point.document === saved.document ? reviewed : point)) };
}

/** The span whose scale and unit the series is stated in. */
export const basis = (series) => series.span ?? series.points.find((point) => point.match)?.match;

/**
 * A match's value in the scale of its series. Where it cannot be put in that scale it stays as printed, and `own` says
 * what it is in instead.
 */
export function stated(series, match) {
  if (!match || !isFigure(match)) return null;
  const { scale, unit } = basis(series);
  const otherUnit = unit != null && match.unit != null && unit !== match.unit;
  if (otherUnit || (scale == null) !== (match.scale == null)) return { value: match.value, own: format.measure(match) };
  return { value: scale == null ? match.value : Number(((match.value * match.scale) / scale).toPrecision(15)) };
}

/** As many decimals as the most precise value has, so that a row reads 1.20 beside 1.25. */
export function decimals(series) {
  const figures = series.points.map(({ match }) => stated(series, match)).filter((figure) => figure && !figure.own);
  return Math.max(0, ...figures.map(({ value }) => format.number(value).split(".")[1]?.length ?? 0));
}
