// A page that came without data asks its server for news.

const POLL_MS = 1000;

/**
 * Resolves to what the user enters. It stays in memory only.
 * @returns {Promise<string>}
 */
function askForToken() {
  const form = byId("unlock");
  const input = /** @type {HTMLInputElement} */ (byId("token"));
  showResult("fault", "Locked");
  fill(byId("cause"), [
    input.value ? "That is not this server's token" : "This server needs its token",
  ]);
  form.hidden = false;
  input.focus();
  input.select();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      form.hidden = true;
      resolve(input.value.trim());
    };
  });
}

/**
 * Adds new lines, replaces amended ones, and forgets what the server has.
 * @param {Call[]} lines
 * @param {Data} news
 */
function merge(lines, news) {
  for (const line of news.lines) {
    const place = placeOf(lines, line.seq);
    lines[place >= 0 ? place : lines.length] = line;
  }
  lines.splice(
    0,
    countBefore(lines, (line) => line.seq > news.verdict.journal_dropped),
  );
}

/**
 * Polls for as long as the page is open.
 * @param {(verdict: Verdict, calls: Call[], afresh: boolean) => void} show
 */
async function follow(show) {
  /** @type {Call[]} */
  let lines = [];
  /** @type {string | undefined} */
  let run;
  let [token, lastText] = ["", ""];
  const lastSeq = () => lines[lines.length - 1]?.seq ?? 0;
  for (;;) {
    /** @type {HeadersInit} */
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const response = await fetch(`timeline?after=${lastSeq()}`, { headers }).catch(() => undefined);
    const text = response?.ok ? await response.text().catch(() => "") : "";
    if (response?.status === 401) {
      token = await askForToken();
      lastText = "";
      continue;
    }
    showResult(text ? "good" : "bad", text ? "Live" : "Disconnected");
    if (text && text !== lastText) {
      /** @type {Data} */
      const news = JSON.parse(text);
      const afresh = news.run !== run;
      // After a reset, this news lacks the new run's first lines.
      if (afresh && lines.length > 0) {
        lines = [];
        continue;
      }
      [run, lastText] = [news.run, text];
      merge(lines, news);
      const held = (news.held ?? []).map((call, index) => ({
        ...call,
        seq: lastSeq() + 1 + index,
        waiting: true,
      }));
      show(news.verdict, lines.concat(held), afresh);
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
