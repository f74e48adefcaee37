"use strict";
// Light or dark. Every page starts with this script, so all of them follow the user's choice.

const THEME_KEY = "raceway-theme";

/**
 * A sandboxed frame or a browser setting may forbid storage. The choice then lasts until a reload.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (dataset.theme || system) === "dark" ? "light" : "dark";
  // Whoever switches back to the system's theme follows the system again.
  const choice = (dataset.theme = theme === system ? "" : theme);
  withStorage((storage) => storage.setItem(THEME_KEY, choice));
}

withStorage((storage) => {
  document.documentElement.dataset.theme = storage.getItem(THEME_KEY) ?? "";
});
document.getElementById("theme")?.addEventListener("click", switchTheme);
