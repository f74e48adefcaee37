// One frame of the lanes. Only what is visible is drawn, and of marks that would overlap only the
// one that matters most, so a frame stays cheap however long the run was.

const LANE_HEIGHT = 64;
const MARK_SPACING = 6;
const LETTER_WIDTH = 6.3;
const WEIGHTS = { read: 0, write: 1, failed: 2, touched: 3, selected: 4 };

/** Writes words on one line of a lane, leaving out those that there is no room for. */
class TextLine {
  /** @param {SVGElement[]} shapes @param {number} y @param {number} width */
  constructor(shapes, y, width) {
    this.shapes = shapes;
    this.y = y;
    this.width = width;
    /** @type {number[][]} */
    this.taken = [];
  }

  /** @param {number} wanted @param {string} text @param {string} style */
  write(wanted, text, style) {
    const half = (text.length * LETTER_WIDTH) / 2 + 4;
    /** @param {number} x */
    const inTheWay = (x) => this.taken.find(([left, right]) => x - half < right && x + half > left);
    let x = clamp(wanted, half, this.width - half);
    // A word may step aside, as long as it is still well over its own position.
    const [left, right] = inTheWay(x) ?? [];
    if (left !== undefined && right !== undefined) {
      const aside = wanted < (left + right) / 2 ? left - half - 1 : right + half + 1;
      if (Math.abs(aside - x) > half / 2 || aside < half || aside > this.width - half) return;
      if (inTheWay(aside)) return;
      x = aside;
    }
    this.taken.push([x - half, x + half]);
    this.shapes.push(shape("text", { x, y: this.y, class: style }, text));
  }
}

class Drawing {
  /** @param {{view: View, scale: Scale, selected: number, box: HTMLElement}} chart */
  constructor({ view, scale, selected, box }) {
    this.view = view;
    this.scale = scale;
    this.selected = selected;
    this.top = box.scrollTop;
    this.height = box.clientHeight;
    /** @type {{x: number, y: number, index: number}[]} */
    this.drawn = [];
    const lanes = view.lanes.slice(
      Math.floor(this.top / LANE_HEIGHT),
      Math.ceil((this.top + this.height) / LANE_HEIGHT),
    );
    /** @type {SVGElement[][]} */
    const [behind, shapes] = [[], []];
    for (const lane of lanes) this.drawLane(lane, behind, shapes);
    if (selected >= 0) this.drawSelection(behind);
    this.shapes = behind.concat(shapes);
    this.labels = lanes.map((lane) => this.label(lane));
  }

  /** @param {Lane} lane */
  yOf(lane) {
    return (lane.row + 0.5) * LANE_HEIGHT - this.top;
  }

  /** @param {number} index */
  weightOf(index) {
    const call = this.view.calls[index];
    if (index === this.selected) return WEIGHTS.selected;
    if (wasTouched(call)) return WEIGHTS.touched;
    if (hasFailed(call)) return WEIGHTS.failed;
    return call.effect ? WEIGHTS.write : WEIGHTS.read;
  }

  /**
   * The lane's marks visible, thinned out.
   * @param {Lane} lane
   */
  marksOf(lane) {
    const scale = this.scale;
    const marks = [];
    let cell = -1;
    for (
      let i = countBefore(lane.marks, (index) => scale.xOf(index) >= 0);
      i < lane.marks.length;
      i++
    ) {
      const index = lane.marks[i];
      const x = scale.xOf(index);
      if (x > scale.width) break;
      const weight = this.weightOf(index);
      if (Math.floor(x / MARK_SPACING) !== cell) marks.push({ x, index, weight });
      else if (weight > marks[marks.length - 1].weight)
        marks[marks.length - 1] = { x, index, weight };
      cell = Math.floor(x / MARK_SPACING);
    }
    return marks;
  }

  /** @param {Lane} lane @param {number[]} markXs @param {SVGElement[]} shapes */
  drawBands(lane, markXs, shapes) {
    const y = this.yOf(lane);
    /** @type {{left: number, right: number, action: Action}[]} */
    const bands = [];
    /** @type {Map<string, typeof bands[0]>} */
    const lastByRule = new Map();
    for (const { index, action } of lane.bands) {
      const [from, until] = this.scale.xsOfBand(index, action);
      if (until < 0 || from > this.scale.width) continue;
      const band = {
        left: Math.max(from, -20),
        right: Math.min(until, this.scale.width + 20),
        action,
      };
      const last = lastByRule.get(action.rule);
      if (last && band.left < last.right + 2) {
        last.left = Math.min(last.left, band.left);
        last.right = Math.max(last.right, band.right);
      } else {
        bands.push(band);
        lastByRule.set(action.rule, band);
      }
    }
    const isLag = (/** @type {typeof bands[0]} */ band) => band.action.action === "lag";
    const names = new TextLine(shapes, y + 4, this.scale.width);
    for (const band of bands.sort((one, other) => Number(isLag(other)) - Number(isLag(one)))) {
      const half = isLag(band) ? 12 : 9;
      const [x, width] = [band.left - 10, band.right - band.left + 20];
      shapes.push(
        shape("rect", {
          x,
          y: y - half,
          width,
          height: 2 * half,
          rx: half,
          class: `band ${band.action.action}`,
        }),
      );
    }
    for (const { left, right, action } of bands.reverse()) {
      const text = `${action.action}: ${action.rule}`;
      const stops = [left, ...markXs.filter((x) => x > left && x < right), right];
      const gap = stops.findIndex((x, i) => stops[i + 1] - x > text.length * LETTER_WIDTH + 24);
      if (gap >= 0)
        names.write((stops[gap] + stops[gap + 1]) / 2, text, `band-name ${action.action}`);
    }
  }

  /** @param {Lane} lane @param {SVGElement[]} behind @param {SVGElement[]} shapes */
  drawLane(lane, behind, shapes) {
    const width = this.scale.width;
    const y = this.yOf(lane);
    const marks = this.marksOf(lane);
    behind.push(shape("path", { d: `M0 ${y}H${width}`, class: "axis" }));
    behind.push(shape("path", { d: `M0 ${y + LANE_HEIGHT / 2 - 0.5}H${width}`, class: "border" }));
    this.drawBands(
      lane,
      marks.map((mark) => mark.x),
      behind,
    );

    marks.sort((one, other) => one.weight - other.weight);
    for (const { x, index } of marks) {
      const call = this.view.calls[index];
      const style = classes({
        mark: true,
        write: call.effect,
        error: hasFailed(call),
        waiting: call.waiting,
      });
      const size = call.origin
        ? { d: `M${x - 5.5} ${y}l5.5 -5.5l5.5 5.5l-5.5 5.5z` }
        : { cx: x, cy: y, r: 4.5 };
      if (index === this.selected)
        shapes.push(shape("circle", { cx: x, cy: y, r: 13, class: "selection" }));
      if (wasChanged(call)) shapes.push(shape("circle", { cx: x, cy: y, r: 8.5, class: "ring" }));
      shapes.push(
        shape(call.origin ? "path" : "circle", { ...size, class: style, "data-seq": call.seq }),
      );
      this.drawn.push({ x, y, index });
    }

    const above = new TextLine(shapes, y - 17, width);
    const below = new TextLine(shapes, y + 26, width);
    const crowded = marks.length > width / 24;
    for (const { x, index, weight } of marks.reverse()) {
      if (crowded && weight < WEIGHTS.failed) break;
      const call = this.view.calls[index];
      const selected = index === this.selected;
      above.write(x, verbOf(call), classes({ selected }));
      if (hasFailed(call)) below.write(x, outcomeOf(call), classes({ selected, error: true }));
    }
  }

  /**
   * A guide through the selected call, and a line to each write that it missed.
   * @param {SVGElement[]} shapes
   */
  drawSelection(shapes) {
    const { view, scale, selected } = this;
    const [x, y] = [scale.xOf(selected), this.yOf(view.firstLanes[selected])];
    shapes.unshift(shape("path", { d: `M${x} 0v${this.height}`, class: "guide" }));
    for (const read of view.calls[selected].stale ?? []) {
      const write = indexOfSeq(view.calls, read.write.seq);
      if (write < 0 || view.firstLanes[write] === view.firstLanes[selected]) continue;
      const [fromX, fromY] = [
        clamp(scale.xOf(write), -2000, 4000),
        clamp(this.yOf(view.firstLanes[write]), -2000, 4000),
      ];
      shapes.push(
        shape("path", {
          d: `M${fromX} ${fromY}C${fromX} ${y} ${fromX} ${y} ${x} ${y}`,
          class: "missed",
        }),
      );
    }
  }

  /** @param {Lane} lane */
  label(lane) {
    const [name, kind] = lane.name === "" ? [lane.kind, "as a whole"] : [lane.name, lane.kind];
    const isOnly = lane.key === this.view.onlyLane;
    const attributes = {
      type: "button",
      value: lane.key,
      "data-key": lane.key,
      class: classes({ label: true, touched: lane.touched }),
      "aria-pressed": isOnly,
      title: printable(`${name} (${kind}). Click to show ${isOnly ? "all lanes" : "only this"}.`),
    };
    const text = [element("b", {}, name), element("small", {}, kind)];
    const label = element("button", attributes, ...text);
    label.style.top = `${this.yOf(lane) - LANE_HEIGHT / 2}px`;
    label.style.height = `${LANE_HEIGHT}px`;
    return label;
  }
}
