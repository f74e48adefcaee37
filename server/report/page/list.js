// The calls as a list. Only the visible rows exist.

const SPARE_ROWS = 4;

class CallList {
  /** @param {(index: number) => void} onSelect */
  constructor(onSelect) {
    this.box = byId("calls");
    this.rows = byId("rows");
    /** @type {Call[]} */
    this.calls = [];
    this.selected = -1;
    this.redraw = oncePerFrame(() => this.draw());
    this.box.addEventListener("scroll", this.redraw);
    new ResizeObserver(this.redraw).observe(this.box);
    this.rows.addEventListener("click", ({ clientY }) =>
      onSelect(Math.floor((clientY - this.rows.getBoundingClientRect().top) / this.rowHeight)),
    );
  }

  /** It depends on the size of the screen. */
  get rowHeight() {
    return parseFloat(getComputedStyle(this.box).getPropertyValue("--row-height"));
  }

  /**
   * A list that was at its end stays there as it grows, unless the user has selected text in it.
   * @param {Call[]} calls
   * @param {boolean} grown
   */
  show(calls, grown) {
    const { box } = this;
    const selection = getSelection();
    const isInUse = selection?.isCollapsed === false && box.contains(selection.anchorNode);
    const follows = grown && !isInUse && box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
    this.calls = calls;
    box.hidden = calls.length === 0;
    this.rows.style.height = `calc(${calls.length} * var(--row-height))`;
    if (follows) box.scrollTop = box.scrollHeight;
    this.redraw();
  }

  /** @param {number} index @param {boolean} reveal */
  select(index, reveal) {
    this.selected = index;
    if (index >= 0 && reveal) revealRow(this.box, index, this.rowHeight);
    const id = index >= 0 ? `row-${referenceTo(this.calls[index])}` : "";
    this.box.setAttribute("aria-activedescendant", id);
    this.redraw();
  }

  /** @param {number} index */
  row(index) {
    const call = this.calls[index];
    const id = `row-${referenceTo(call)}`;
    const attributes = {
      id,
      "data-key": id,
      class: classes({ row: true, touched: wasTouched(call) }),
      role: "option",
      "aria-selected": index === this.selected,
      "aria-posinset": index + 1,
      "aria-setsize": this.calls.length,
    };
    // In two parts, so that a name that is too long loses its middle and keeps its verb.
    const verbStart = call.call.lastIndexOf(".") + 1;
    const name = [call.call.slice(0, verbStart), call.call.slice(verbStart)];
    const statusClass = classes({ status: true, error: hasFailed(call) });
    const row = element(
      "div",
      attributes,
      element("span", { class: "seq" }, call.waiting ? "" : String(call.seq)),
      element("span", { class: "time" }, timestamp(call.waiting ? arrivalOf(call) : call.at_ms)),
      element("span", { class: "operation" }, ...name.map((part) => element("span", {}, part))),
      element("span", { class: "object" }, objectsText(call)),
      element("span", { class: statusClass }, outcomeOf(call)),
    );
    row.style.top = `calc(${index} * var(--row-height))`;
    return row;
  }

  draw() {
    const { rowHeight } = this;
    const { scrollTop, clientHeight } = this.box;
    const start = Math.max(Math.floor(scrollTop / rowHeight) - SPARE_ROWS, 0);
    const end = Math.ceil((scrollTop + clientHeight) / rowHeight) + SPARE_ROWS;
    const rows = this.calls.slice(start, end).map((_, offset) => this.row(start + offset));
    update(this.rows, rows);
  }
}
