// Whoever signs out leaves nothing behind in the tab, not even a key that they pasted into the wrong field.
import { account, forgetEverything } from "./form_memory.js";

document.querySelector("[action='/sign-out']")?.addEventListener("submit", () => {
  forgetEverything();
  localStorage.setItem("signed out", Date.now());
});

// Back would otherwise show the next person a page that the browser has kept in memory.
window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted || !account || Number(localStorage.getItem("signed out")) < performance.timeOrigin) return;
  document.body.replaceChildren();
  location.reload();
});
