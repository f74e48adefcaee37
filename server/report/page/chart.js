// The lanes, their ruler and the overview, and what the pointer does to them.

/** Calls get at least this much room when the page opens, so that their names can be read. */
const READABLE_SPACING = 28;

class Chart {
  /** @param {(index: number) => void} onSelect @param {(key: string) => void} onLane */
  constructor(onSelect, onLane) {
    this.onSelect = onSelect;
    this.box = byId("lanes");
    this.plot = byId("plot");
    this.view = new View([], DEFAULT_ADDRESS);
    this.scale = new Scale(this.view, false);
    this.selected = -1;
    /** @type {{x: number, y: number, index: number}[]} */
    this.drawn = [];
    /** @type {{width: number, paths: SVGElement[]} | undefined} */
    this.overview = undefined;
    this.redraw = oncePerFrame(() => this.draw());
    this.box.addEventListener("scroll", this.redraw);
    new ResizeObserver(this.redraw).observe(this.box);
    onButton("labels", onLane);
    this.listenToPlot();
    this.listenToOverview();
  }

  /**
   * @param {View} view
   * @param {boolean} byTime
   * @param {boolean} grown It is the same view with more calls, so what is visible stays.
   */
  show(view, byTime, grown) {
    const before = this.scale;
    this.view = view;
    this.scale = new Scale(view, byTime);
    this.overview = undefined;
    byId("lanes-height").style.height = `${Math.max(view.lanes.length, 1) * LANE_HEIGHT - 1}px`;
    this.measure();
    const from = this.scale.pauses.unitOf(before.pauses.msOf(before.from));
    if (grown && !before.showsAll) this.scale.show(from, before.span);
    else if (!grown && !byTime) this.scale.show(-Infinity, this.scale.width / READABLE_SPACING);
    this.redraw();
  }

  /** @param {number} index @param {boolean} reveal */
  select(index, reveal) {
    const scale = this.scale;
    this.selected = index;
    if (index >= 0 && reveal) {
      const x = scale.xOf(index);
      if (x < 20 || x > scale.width - 20) this.centre();
      revealRow(this.box, this.view.firstLanes[index].row, LANE_HEIGHT);
    }
    this.redraw();
  }

  /**
   * Around `x`, or else the selected call if it is visible.
   * @param {number} factor
   * @param {number} [x]
   */
  zoom(factor, x) {
    const scale = this.scale;
    const selectedX = this.selected >= 0 ? scale.xOf(this.selected) : -1;
    x ??= selectedX >= 0 && selectedX <= scale.width ? selectedX : scale.width / 2;
    scale.zoom(factor, scale.unitAt(x));
    this.redraw();
  }

  /** Puts the selected call left of the middle, since what follows from it matters more. */
  centre() {
    const { scale, selected } = this;
    if (selected >= 0) scale.show(scale.unitOf(selected) - scale.span / 3, scale.span);
  }

  /**
   * Shows the calls from `index` to the selected one, or as many of them as can be read.
   * @param {number} index Or -1, to show only the selected call.
   */
  showFrom(index) {
    const { scale, selected } = this;
    if (index < 0 || index >= selected) return this.centre();
    const [first, last] = [scale.unitOf(index) - 1, scale.unitOf(selected) + 1];
    const span = clamp(last - first, scale.span, 2 * scale.span);
    scale.show(Math.max((first + last - span) / 2, last - span), span);
  }

  measure() {
    this.scale.width = Math.max(this.plot.clientWidth, MIN_WIDTH);
  }

  fit() {
    this.scale.show(-Infinity, Infinity);
    this.redraw();
  }

  /** @param {number} pixels */
  pan(pixels) {
    const scale = this.scale;
    scale.show(scale.unitAt(INSET + pixels), scale.span);
    this.redraw();
  }

  /**
   * The call of the nearest mark, or -1.
   * @param {MouseEvent} event
   */
  indexAt(event) {
    const { left, top } = this.plot.getBoundingClientRect();
    let nearest = { index: -1, distance: 26 };
    for (const { x, y, index } of this.drawn) {
      const distance = Math.hypot(left + x - event.clientX, top + y - event.clientY);
      if (distance < nearest.distance) nearest = { index, distance };
    }
    return nearest.index;
  }

  listenToPlot() {
    /** @type {{x: number, moved: boolean} | undefined} */
    let drag;
    this.plot.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      drag = { x: event.clientX, moved: false };
      this.plot.setPointerCapture(event.pointerId);
    });
    this.plot.addEventListener("pointermove", (event) => {
      if (drag && (drag.moved || Math.abs(event.clientX - drag.x) > 4)) {
        this.pan(drag.x - event.clientX);
        drag = { x: event.clientX, moved: true };
        return;
      }
      const call = this.view.calls[this.indexAt(event)];
      this.plot.classList.toggle("on-mark", call !== undefined);
      this.box.title = call ? printable(`${callText(call)}: ${outcomeOf(call)}`) : "";
    });
    this.plot.addEventListener("pointerup", (event) => {
      const index = drag && !drag.moved ? this.indexAt(event) : -1;
      if (index >= 0) this.onSelect(index);
    });
    this.plot.addEventListener("lostpointercapture", () => (drag = undefined));
    this.plot.addEventListener(
      "wheel",
      (event) => {
        const x = event.clientX - this.plot.getBoundingClientRect().left;
        if (event.ctrlKey || event.metaKey) this.zoom(1.01 ** -clamp(event.deltaY, -40, 40), x);
        else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
          this.pan(event.deltaX || event.deltaY);
        else return;
        event.preventDefault();
      },
      { passive: false },
    );
  }

  listenToOverview() {
    const strip = byId("overview");
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (event.type === "pointerdown") strip.setPointerCapture(event.pointerId);
      if (!strip.hasPointerCapture(event.pointerId)) return;
      const { first, last, span, width } = this.scale;
      const share = (event.clientX - strip.getBoundingClientRect().left) / width;
      this.scale.show(first + share * (last - first) - span / 2, span);
      this.redraw();
    };
    strip.addEventListener("pointerdown", move);
    strip.addEventListener("pointermove", move);
  }

  /** The whole run in a strip, for when only a part is visible. */
  drawOverview() {
    const { first, last, from, span, width, showsAll } = this.scale;
    const x = (/** @type {number} */ unit) => ((unit - first) / (last - first)) * width;
    byId("overview").toggleAttribute("hidden", showsAll);
    if (showsAll) return;
    if (this.overview?.width !== width) {
      /** @type {Record<string, Set<number>>} */
      const columns = { plain: new Set(), error: new Set(), changed: new Set() };
      this.view.calls.forEach((call, index) => {
        const style = wasTouched(call) ? "changed" : hasFailed(call) ? "error" : "plain";
        columns[style].add(Math.round(x(this.scale.unitOf(index))));
      });
      const paths = Object.entries(columns).map(([style, xs]) =>
        shape("path", { d: [...xs].map((column) => `M${column} 9v12`).join(""), class: style }),
      );
      this.overview = { width, paths };
    }
    const frame = shape("rect", {
      x: x(from),
      y: 5.5,
      width: Math.max(x(from + span) - x(from) - 1, 4),
      height: 19,
      rx: 3,
    });
    fill(byId("overview"), [...this.overview.paths, frame]);
  }

  draw() {
    const { box, scale } = this;
    byId("lanes-window").style.height = `${box.clientHeight}px`;
    this.measure();
    const drawing = new Drawing(this);
    this.drawn = drawing.drawn;
    /** @type {SVGElement[]} */
    const times = [];
    const ruler = new TextLine(times, 16, scale.width);
    const pauses = scale.visiblePauses();
    for (const { left, right, ms } of [...pauses].sort((one, other) => other.ms - one.ms)) {
      ruler.write((left + right) / 2, `+${duration(ms)}`, "pause-length");
    }
    for (const { x, text } of scale.ticks(80)) {
      if (!pauses.some(({ left, right }) => x > left && x < right)) ruler.write(x, text, "");
    }
    const strips = pauses.map(({ left, right }) =>
      shape("rect", { x: left, width: right - left, height: "100%", class: "pause" }),
    );
    byId("pause-key").hidden = scale.pauses.all.length === 0;
    fill(this.plot, [...strips, ...drawing.shapes]);
    update(byId("labels"), drawing.labels);
    fill(byId("ruler"), times);
    this.drawOverview();
  }
}
