// A page that came without data polls its server.

const POLL_MS = 1000;
/** After this long without an answer, the page no longer calls itself live. */
const MAX_SILENCE_MS = 2500;

/**
 * Resolves to what the user enters. It stays in memory only.
 * @returns {Promise<string>}
 */
function askForToken() {
  const form = byId("unlock");
  const input = /** @type {HTMLInputElement} */ (byId("token"));
  showResult("fault", "Locked");
  update(byId("cause"), [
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
 * The status is 0 if there is no connection. A slow request is not given up, because the server may
 * only be paused, or have much to send.
 * @param {number} afterSeq
 * @param {string} token
 */
async function fetchUpdate(afterSeq, token) {
  const url = location.pathname.replace(/\/*$/, `/timeline?after=${afterSeq}`);
  const timer = setTimeout(() => showResult("bad", "Not responding"), MAX_SILENCE_MS);
  try {
    const response = await fetch(url, {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
    });
    return { status: response.status, text: await response.text() };
  } catch {
    return { status: 0, text: "" };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Adds new lines, replaces changed ones, and drops those that the server has dropped.
 * @param {Call[]} lines
 * @param {Data} data
 */
function merge(lines, data) {
  for (const line of data.lines) {
    const index = indexOfSeq(lines, line.seq);
    lines[index >= 0 ? index : lines.length] = line;
  }
  const dropped = countBefore(lines, (line) => line.seq > data.verdict.journal_dropped);
  lines.splice(0, dropped);
}

/**
 * Polls for as long as the page is open.
 * @param {(run: Run) => void} show
 */
async function poll(show) {
  /** @type {Call[]} */
  let lines = [];
  let [id, token, lastText] = ["", "", ""];
  const lastSeq = () => lines[lines.length - 1]?.seq ?? 0;
  for (;;) {
    const { status, text } = await fetchUpdate(lastSeq(), token);
    if (status === 401) {
      [token, lastText] = [await askForToken(), ""];
      continue;
    }
    if (status === 200) showResult("good", "Live");
    else showResult("bad", status === 0 ? "Disconnected" : `Refused with status ${status}`);
    if (status === 200 && text !== lastText) {
      /** @type {Required<Data>} */
      const data = JSON.parse(text);
      // After a reset, this answer lacks the new run's first lines.
      if (data.run !== id && lines.length > 0) {
        lines = [];
        continue;
      }
      [id, lastText] = [data.run, text];
      merge(lines, data);
      const held = data.held.map((call, index) => ({ ...call, seq: lastSeq() + 1 + index }));
      show({ id, verdict: data.verdict, upstreams: data.upstreams, calls: lines.concat(held) });
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
