// Where calls and windows lie, from left to right.

/** Keeps the first and last marks clear of the edges. */
const INSET = 14;
const MIN_WIDTH = 100;

/** Which part of a view is visible. Its unit is a call, or that of `Pauses` if `byTime`. */
class Scale {
  /** @param {View} view @param {boolean} byTime */
  constructor(view, byTime) {
    this.calls = view.calls;
    this.byTime = byTime;
    this.first = -0.6;
    this.last = Math.max(this.calls.length, 1) - 0.4;
    this.pauses = new Pauses(byTime ? this.calls : []);
    if (byTime && this.calls.length > 0) {
      const [start, end] = [this.pauses.startMs, this.pauses.unitOf(this.pauses.endMs)];
      const margin = Math.max((end - start) * 0.06, 1);
      this.first = start - margin;
      this.last = end + margin;
    }
    this.from = this.first;
    this.span = this.last - this.first;
    this.width = MIN_WIDTH;
  }

  get showsAll() {
    return this.span >= this.last - this.first;
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    this.span = Math.min(span, this.last - this.first);
    this.from = clamp(from, this.first, this.last - this.span);
  }

  /** @param {number} factor @param {number} unit What stays where it is. */
  zoom(factor, unit) {
    const span = Math.max(this.span / factor, 2);
    this.show(unit - ((unit - this.from) * span) / this.span, span);
  }

  /** @param {number} unit */
  x(unit) {
    return INSET + ((unit - this.from) / this.span) * (this.width - 2 * INSET);
  }

  /** @param {number} x */
  unitAt(x) {
    return this.from + ((x - INSET) / (this.width - 2 * INSET)) * this.span;
  }

  /** @param {number} index */
  unitOf(index) {
    return this.byTime ? this.pauses.unitOf(this.calls[index].at_ms) : index;
  }

  /** @param {number} index */
  xOf(index) {
    return this.x(this.unitOf(index));
  }

  /**
   * Where a window starts and ends. An edge lies between two calls, or on the window's own call.
   * @param {number} index
   * @param {Action} action
   */
  xsOfBand(index, action) {
    /** @type {(ms: number | undefined, seq: number | undefined, snaps: boolean) => number} */
    const edge = (ms, seq, snaps) => {
      if (ms === undefined || seq === undefined) return Infinity;
      if (this.byTime) return this.pauses.unitOf(ms);
      if (snaps && seq + 1 === this.calls[index].seq) return index;
      return countBefore(this.calls, (call) => call.seq > seq) - 0.5;
    };
    const endsFirst = (action.until_seq ?? Infinity) < this.calls[index].seq;
    const from = edge(action.from_ms, action.from_seq, !endsFirst && action.action !== "hold");
    return [this.x(from), this.x(edge(action.until_ms, action.until_seq, true))];
  }

  /**
   * Round indexes or times, about `spacing` pixels apart.
   * @param {number} spacing
   */
  ticks(spacing) {
    const rough = Math.max((this.span * spacing) / this.width, 1);
    const power = 10 ** Math.floor(Math.log10(rough));
    const round = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    const step = this.byTime ? round : Math.ceil(rough);
    const ticks = [];
    for (
      let unit = Math.ceil(Math.max(this.from, 0) / step) * step;
      this.x(unit) < this.width;
      unit += step
    ) {
      const ms = this.byTime ? this.pauses.msOf(unit) : this.calls[unit]?.at_ms;
      if (ms !== undefined) ticks.push({ x: this.x(unit), text: timestamp(ms) });
    }
    return ticks;
  }

  /** The shortened pauses that are visible, and wide enough to draw. */
  visiblePauses() {
    return this.pauses.all
      .map(({ ms, units }) => ({
        left: Math.max(this.x(units[0]), 0),
        right: Math.min(this.x(units[1]), this.width),
        ms: ms[1] - ms[0],
      }))
      .filter(({ left, right }) => right - left >= 1);
  }
}
