// Shortens long pauses on the time axis. Fast-forwarding or a manual clock can put an hour between
// two bursts of a few milliseconds, and to scale each burst would be a single dot.

const MIN_PAUSE_MS = 1000;
/** Pauses stay to scale unless they are more than this share of the run. */
const MAX_PAUSED_SHARE = 0.75;

/** Converts between times and units of the axis. Outside a pause, a unit is a millisecond. */
class Pauses {
  /** @param {Call[]} calls */
  constructor(calls) {
    const times = Float64Array.from(calls.flatMap((call) => [arrivalOf(call), call.at_ms])).sort();
    /** @type {{ms: number[], units: number[]}[]} Each has its start and its end. */
    this.all = [];
    const gaps = [];
    for (let i = 1; i < times.length; i++) {
      if (times[i] - times[i - 1] >= MIN_PAUSE_MS) gaps.push([times[i - 1], times[i]]);
    }
    this.startMs = times[0] ?? 0;
    this.endMs = times[times.length - 1] ?? 0;
    const total = this.endMs - this.startMs;
    const paused = gaps.reduce((sum, [from, until]) => sum + until - from, 0);
    if (paused <= total * MAX_PAUSED_SHARE) return;
    // Each gets a fifth of the width of the rest, and together they get no more than the rest.
    const width = Math.max((total - paused) / Math.max(gaps.length, 5), 1);
    let removed = 0;
    for (const [from, until] of gaps.filter(([from, until]) => until - from > width)) {
      this.all.push({ ms: [from, until], units: [from - removed, from - removed + width] });
      removed += until - from - width;
    }
  }

  /** @param {number} value @param {"ms" | "units"} from @param {"ms" | "units"} to */
  convert(value, from, to) {
    const pause = this.all[countBefore(this.all, (each) => each[from][0] > value) - 1];
    if (pause === undefined) return value;
    const [[start, end], [newStart, newEnd]] = [pause[from], pause[to]];
    if (value >= end) return newEnd + value - end;
    return newStart + ((value - start) / (end - start)) * (newEnd - newStart);
  }

  /** @param {number} ms */
  unitOf(ms) {
    return this.convert(ms, "ms", "units");
  }

  /** @param {number} unit */
  msOf(unit) {
    return this.convert(unit, "units", "ms");
  }
}
