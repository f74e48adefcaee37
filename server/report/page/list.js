// The calls as a list. Only the rows in sight exist.

const ROW_HEIGHT = 26;

class CallList {
  /** @param {(place: number) => void} onSelect */
  constructor(onSelect) {
    this.box = byId("calls");
    /** @type {Call[]} */
    this.calls = [];
    this.selected = -1;
    this.redraw = oncePerFrame(() => this.draw());
    this.box.addEventListener("scroll", this.redraw);
    new ResizeObserver(this.redraw).observe(this.box);
    // By position, since a live page may replace a row between the press and the release.
    const rows = byId("rows");
    rows.addEventListener("click", (event) =>
      onSelect(Math.floor((event.clientY - rows.getBoundingClientRect().top) / ROW_HEIGHT)),
    );
  }

  /** @param {Call[]} calls @param {boolean} grown A list that was at its end stays there. */
  show(calls, grown) {
    const box = this.box;
    const follows = grown && box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
    this.calls = calls;
    box.hidden = calls.length === 0;
    byId("rows").style.height = `${calls.length * ROW_HEIGHT}px`;
    if (follows) box.scrollTop = box.scrollHeight;
    this.redraw();
  }

  /** @param {number} place @param {boolean} reveal */
  select(place, reveal) {
    this.selected = place;
    if (place >= 0 && reveal) revealRow(this.box, place, ROW_HEIGHT);
    this.box.setAttribute(
      "aria-activedescendant",
      place >= 0 ? `row-${this.calls[place].seq}` : "",
    );
    this.redraw();
  }

  /** @param {number} place */
  row(place) {
    const call = this.calls[place];
    const attributes = {
      id: `row-${call.seq}`,
      class: classes({ row: true, touched: call.causes }),
      role: "option",
      "aria-selected": place === this.selected,
      "aria-posinset": place + 1,
      "aria-setsize": this.calls.length,
    };
    const code = call.error && element("span", { class: "code" }, ` ${call.error}`);
    const row = element(
      "div",
      attributes,
      element("span", {}, call.waiting ? "" : String(call.seq)),
      element("span", {}, moment(call.at_ms)),
      element("span", {}, call.call),
      element("span", {}, call.objects?.join(", ") ?? call.object),
      element("span", { class: classes({ error: hasFailed(call) }) }, statusOf(call), code),
    );
    row.style.top = `${place * ROW_HEIGHT}px`;
    row.style.height = `${ROW_HEIGHT}px`;
    return row;
  }

  draw() {
    const { scrollTop, clientHeight } = this.box;
    const end = Math.min(Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + 4, this.calls.length);
    const rows = [];
    for (let place = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - 4, 0); place < end; place++) {
      rows.push(this.row(place));
    }
    fill(byId("rows"), rows);
  }
}
