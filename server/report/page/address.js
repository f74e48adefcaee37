// The selection and the filter are in the page's address, so reloads, links and Back keep them.

/** @type {Address} */
const DEFAULT_ADDRESS = { call: "", run: "", filter: "", only: "", lane: "", axis: "" };
const NO_FILTER = { filter: "", only: "", lane: "" };

/** @returns {Address} */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.keys(DEFAULT_ADDRESS).map((key) => [key, given.get(key) ?? ""]);
  return Object.fromEntries(entries);
}

/** @param {Address} address @param {boolean} addsToHistory Then Back returns to the present one. */
function writeAddress(address, addsToHistory) {
  const fragment = String(
    new URLSearchParams(Object.entries(address).filter(([, value]) => value)),
  );
  if (fragment === location.hash.slice(1)) return;
  const url = new URL(location.href);
  url.hash = fragment;
  if (addsToHistory) history.pushState(null, "", url);
  else history.replaceState(null, "", url);
}
