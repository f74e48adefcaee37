// Ties the parts together: the filter, the selection, and the keys.

class Timeline {
  constructor() {
    /** @type {Call[]} */
    this.calls = [];
    this.view = new View([], "all", "");
    this.sort = "all";
    this.byTime = false;
    /** The selected call, which the filter may hide. 0 for none. */
    this.seq = 0;
    /** @type {Call | undefined} */
    this.detailed = undefined;
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.chart = new Chart((place) => this.choose(place));
    this.list = new CallList((place) => this.choose(place));
    this.listen();
  }

  get place() {
    return placeOf(this.view.calls, this.seq);
  }

  /** @param {Verdict} verdict @param {Call[]} calls @param {boolean} afresh @param {boolean} live */
  show(verdict, calls, afresh, live) {
    this.calls = calls;
    showSummary(verdict, live);
    if (afresh) this.seq = 0;
    this.filter(!afresh);
    if (this.seq !== 0) return;
    const opening = [linkedSeq(location.hash), verdict.story[0]?.seq];
    if (!live)
      opening.push(
        calls.find(SORTS.faults)?.seq ?? 0,
        calls.find(hasFailed)?.seq ?? 0,
        calls[0]?.seq,
      );
    this.select(opening.find((seq) => placeOf(calls, seq) >= 0) ?? 0, true);
    this.chart.centre();
  }

  /** @param {boolean} grown Only the calls have changed, so nothing is to move. */
  filter(grown = false) {
    const view = (this.view = new View(this.calls, this.sort, this.search.value));
    const filtered = view.calls.length < this.calls.length;
    const calls = filtered ? `${counted(view.calls.length, "call")} on ` : "";
    fill(byId("count"), [calls + counted(view.lanes.length, "object")]);
    this.chart.show(view, this.byTime, grown);
    this.list.show(view.calls, grown);
    const hidden = !grown && this.seq !== 0 && this.place < 0 && view.calls.length > 0;
    this.select(hidden ? view.calls[0].seq : this.seq, !grown);
  }

  /** @param {number} seq @param {boolean} reveal */
  select(seq, reveal) {
    this.seq = seq;
    const call = this.view.calls[this.place];
    this.chart.select(this.place, reveal);
    this.list.select(this.place, reveal);
    if (call === undefined || call !== this.detailed) showDetails(call, this.calls);
    this.detailed = call;
  }

  /**
   * The user's choice, which the address then links to.
   * @param {number} place
   */
  choose(place) {
    const call = this.view.calls[place];
    if (call === undefined) return;
    this.select(call.seq, true);
    history.replaceState(null, "", `#call=${call.seq}`);
  }

  /**
   * Follows a link, dropping the filter if that hides the call.
   * @param {number} seq
   */
  goTo(seq) {
    if (placeOf(this.calls, seq) < 0) return;
    if (placeOf(this.view.calls, seq) < 0) this.clearFilter();
    this.choose(placeOf(this.view.calls, seq));
  }

  clearFilter() {
    this.search.value = "";
    this.sort = press(byId("only"), "all");
    this.filter();
  }

  /** @param {number} direction @param {(call: Call) => boolean} wanted */
  step(direction, wanted = SORTS.all) {
    const calls = this.view.calls;
    let place = this.place + direction;
    while (calls[place] !== undefined && !wanted(calls[place])) place += direction;
    this.choose(place);
  }

  /**
   * To the nearest call in the next lane that has one of its own.
   * @param {number} direction
   */
  changeLane(direction) {
    const { view, place: from } = this;
    let row = from < 0 ? 0 : view.laneOf(from).row + direction;
    for (let lane; (lane = view.lanes[row]) !== undefined; row += direction) {
      const own = lane.marks.filter((place) => view.laneOf(place).row === row);
      if (own.length === 0) continue;
      this.choose(
        own.reduce((best, place) =>
          Math.abs(place - from) < Math.abs(best - from) ? place : best,
        ),
      );
      return;
    }
  }

  /**
   * What each key does while `focus` has the focus.
   * @param {unknown} focus
   * @returns {Record<string, () => void>}
   */
  keys(focus) {
    const inList = focus === this.list.box;
    const anywhere = {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      p: () => this.step(-1, SORTS.faults),
      n: () => this.step(1, SORTS.faults),
      "/": () => this.search.focus(),
      Escape: () => this.clearFilter(),
      "+": () => this.chart.zoom(2),
      "=": () => this.chart.zoom(2),
      "-": () => this.chart.zoom(0.5),
      0: () => this.chart.fit(),
    };
    if (focus === this.search)
      return { Escape: anywhere.Escape, Enter: () => this.list.box.focus() };
    if (focus instanceof HTMLInputElement) return {};
    // Elsewhere these scroll the page.
    if (!inList && focus !== this.chart.box) return anywhere;
    return {
      ...anywhere,
      ArrowUp: () => (inList ? this.step(-1) : this.changeLane(-1)),
      ArrowDown: () => (inList ? this.step(1) : this.changeLane(1)),
      Home: () => this.choose(0),
      End: () => this.choose(this.view.calls.length - 1),
    };
  }

  listen() {
    this.search.addEventListener(
      "input",
      oncePerFrame(() => this.filter()),
    );
    onButton("only", (value) => {
      this.sort = press(byId("only"), value);
      this.filter();
    });
    onButton("axis", (value) => {
      this.byTime = press(byId("axis"), value) === "time";
      this.filter();
    });
    onButton("zoom", (key) => this.keys(null)[key]());
    onButton("theme", switchTheme);
    addEventListener("hashchange", () => this.goTo(linkedSeq(location.hash)));
    addEventListener("click", ({ target }) => {
      if (target instanceof HTMLAnchorElement) this.goTo(linkedSeq(target.hash));
    });
    addEventListener("keydown", (event) => {
      const act = this.keys(event.target)[event.key];
      if (act === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });
  }
}

/** @param {string} hash */
function linkedSeq(hash) {
  return Number(/^#call=(\d+)$/.exec(hash)?.[1] ?? 0);
}

/** @param {string} id @param {(value: string) => void} act */
function onButton(id, act) {
  byId(id).addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) act(target.value);
  });
}

/**
 * Shows one button of a group as pressed, and returns its value.
 * @param {HTMLElement} group
 * @param {string} value
 */
function press(group, value) {
  for (const button of group.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", String(button.value === value));
  }
  return value;
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

function start() {
  const timeline = new Timeline();
  const embedded = document.getElementById("data")?.textContent;
  if (embedded) {
    /** @type {Data} */
    const { verdict, lines } = JSON.parse(embedded);
    timeline.show(verdict, lines, true, false);
  } else {
    follow((verdict, calls, afresh) => timeline.show(verdict, calls, afresh, true));
  }
}

start();
