// Connects the parts: the address decides the filter and the selection, and the user changes it.

class Timeline {
  constructor() {
    /** @type {Run | undefined} */
    this.run = undefined;
    this.address = readAddress();
    this.view = new View([], this.address);
    /** The reference to the call that is selected while the address names none. */
    this.opening = "";
    /** The selected call's index in the view. It is -1 if there is none, or the filter hides it. */
    this.index = -1;
    this.isKeyRepeating = false;
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    /** @param {number} index */
    const onSelect = (index) => {
      this.choose(index);
      revealDetails();
    };
    this.chart = new Chart(onSelect, (lane) =>
      this.go({ lane: lane === this.address.lane ? "" : lane }, true),
    );
    this.list = new CallList(onSelect);
    this.showControls();
    this.listen();
  }

  /** @param {Run} run */
  show(run) {
    const isNew = run.id !== this.run?.id;
    this.run = run;
    if (isNew) this.opening = "";
    const opening = this.opening ? undefined : openingCall(run);
    if (opening) this.opening = referenceTo(opening);
    const opensNow = opening !== undefined && !this.address.call;
    showSummary(run);
    this.filter(!isNew);
    this.select(isNew || opensNow);
    if (opensNow) this.chart.showFrom(indexOfSeq(this.view.calls, storyOf(run).firstSeq));
  }

  /**
   * Makes a change that the user has asked for.
   * @param {Partial<Address>} changes
   * @param {boolean} [addsToHistory]
   */
  go(changes, addsToHistory = false) {
    const before = this.address;
    const address = (this.address = { ...before, ...changes });
    if (addsToHistory) writeAddress(address, true);
    this.showControls();
    const keys = /** @type {const} */ (["filter", "only", "lane", "axis"]);
    if (keys.some((key) => address[key] !== before[key])) this.filter(false);
    this.select(true);
  }

  showControls() {
    const { filter, only, lane, axis } = this.address;
    if (this.search.value !== filter) this.search.value = filter;
    press(byId("only"), only);
    press(byId("axis"), axis);
    byId("lane").hidden = !lane;
    update(byId("lane-name"), [lane.slice(lane.indexOf(" ") + 1) || lane]);
  }

  /** @param {boolean} grown Only the calls have changed, so nothing is to move. */
  filter(grown) {
    const all = this.run?.calls ?? [];
    const { calls, lanes } = (this.view = new View(all, this.address));
    const shown = calls.length < all.length ? `${counted(calls.length, "call")} on ` : "";
    const count = shown + counted(lanes.length, "object");
    update(byId("count"), [calls.length === 0 && shown ? "No call matches the filter" : count]);
    this.chart.show(this.view, this.address.axis === "time", grown);
    this.list.show(calls, grown);
  }

  /** @param {boolean} reveal */
  select(reveal) {
    const { run, address } = this;
    if (run === undefined) return;
    // After a reset, the same number would be another call.
    if (address.run && address.run !== run.id) address.call = address.run = "";
    const call = findCall(run.calls, address.call || this.opening);
    if (call && address.call) Object.assign(address, { call: referenceTo(call), run: run.id });
    // Browsers limit how often the address may change.
    if (!this.isKeyRepeating) writeAddress(address, false);
    this.index = indexOfSeq(this.view.calls, call?.seq);
    this.chart.select(this.index, reveal);
    this.list.select(this.index, reveal);
    if (call) showDetails(call, run, this.index < 0);
    else showNoDetails(address.call);
  }

  /** @param {number} index */
  choose(index) {
    const call = this.view.calls[index];
    if (call !== undefined) this.go({ call: referenceTo(call) });
  }

  /**
   * Follows a link, and drops the filter if that hides the call.
   * @param {string} reference
   */
  followLink(reference) {
    const call = findCall(this.run?.calls ?? [], reference);
    const isHidden = call !== undefined && indexOfSeq(this.view.calls, call.seq) < 0;
    this.go({ call: call ? referenceTo(call) : reference, ...(isHidden && NO_FILTER) }, true);
    revealDetails();
  }

  /** @param {number} direction @param {(call: Call) => boolean} isWanted */
  step(direction, isWanted = () => true) {
    const { calls } = this.view;
    let index = this.index + direction;
    while (calls[index] !== undefined && !isWanted(calls[index])) index += direction;
    this.choose(index);
  }

  /**
   * Goes to the nearest call in the next lane that has one of its own.
   * @param {number} direction
   */
  changeLane(direction) {
    const { view, index: from } = this;
    let row = from < 0 ? 0 : view.firstLanes[from].row + direction;
    for (; view.lanes[row] !== undefined; row += direction) {
      const own = view.lanes[row].marks.filter((index) => view.firstLanes[index].row === row);
      if (own.length === 0) continue;
      this.choose(own.reduce((a, b) => (Math.abs(b - from) < Math.abs(a - from) ? b : a)));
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
      p: () => this.step(-1, wasTouched),
      n: () => this.step(1, wasTouched),
      "/": () => this.search.focus(),
      Escape: () => this.go(NO_FILTER),
      "+": () => this.chart.zoom(2),
      "=": () => this.chart.zoom(2),
      "-": () => this.chart.zoom(0.5),
      0: () => this.chart.fit(),
    };
    const enterList = () => {
      if (this.index < 0) this.choose(0);
      this.list.box.focus();
    };
    if (focus === this.search) return { Escape: anywhere.Escape, Enter: enterList };
    if (focus instanceof HTMLInputElement) return {};
    // Elsewhere these scroll the page.
    if (!inList && !(focus instanceof Node && this.chart.box.contains(focus))) return anywhere;
    return {
      ...anywhere,
      ArrowUp: () => (inList ? this.step(-1) : this.changeLane(-1)),
      ArrowDown: () => (inList ? this.step(1) : this.changeLane(1)),
      Home: () => this.choose(0),
      End: () => this.choose(this.view.calls.length - 1),
    };
  }

  listen() {
    this.search.addEventListener("input", () => this.go({ filter: this.search.value }));
    onButton("only", (only) => this.go({ only }));
    onButton("axis", (axis) => this.go({ axis }));
    onButton("lane", () => this.go({ lane: "" }, true));
    onButton("zoom", (key) => this.keys(null)[key]());
    addEventListener("popstate", () => this.go(readAddress()));
    addEventListener("click", (event) => {
      const link = event.target instanceof Element ? event.target.closest("a") : null;
      if (!link?.dataset.call || hasModifier(event) || event.shiftKey) return;
      event.preventDefault();
      this.followLink(link.dataset.call);
    });
    addEventListener("keydown", (event) => {
      this.isKeyRepeating = event.repeat;
      const act = this.keys(event.target)[event.key];
      if (act === undefined || hasModifier(event)) return;
      event.preventDefault();
      act();
    });
    for (const type of ["keyup", "blur"]) {
      addEventListener(type, () => {
        this.isKeyRepeating = false;
        writeAddress(this.address, false);
      });
    }
  }
}

/** @param {MouseEvent | KeyboardEvent} event */
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** @param {string} id @param {(value: string) => void} act */
function onButton(id, act) {
  byId(id).addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    if (button) act(button.value);
  });
}

/**
 * Shows one button of a group as pressed.
 * @param {HTMLElement} group
 * @param {string} value
 */
function press(group, value) {
  for (const button of group.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", String(button.value === value));
  }
}

function start() {
  const timeline = new Timeline();
  const embedded = document.getElementById("data")?.textContent;
  if (embedded) {
    /** @type {Data} */
    const { verdict, upstreams, lines } = JSON.parse(embedded);
    timeline.show({ id: "", verdict, upstreams, calls: lines });
  } else {
    poll((run) => timeline.show(run));
  }
}

start();
