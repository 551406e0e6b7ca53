// Keeps what was entered in forms across Back, a reload, and the sign-in page that either may lead to.
// The copies are in the tab's storage, under the account and the page's address, so that whoever signs in next does
// not get what another person typed. A form opts out with autocomplete="off".
import { readFields, restoreFields } from "./form_fields.js";

/** The signed-in account, or "". */
export const account = document.querySelector("#sign-in-dialog [name=account]")?.value ?? "";

/** Whether the sign-in page stood in for this one, and has sent the person on. */
export const afterSignIn = document.referrer.startsWith(`${location.origin}/sign-in`);

const storageKey = (name) => `${name} ${account} ${location.pathname}${location.search}`;

/** Returns what this page has remembered under a name, or null. */
export const recall = (name) => JSON.parse(sessionStorage.getItem(storageKey(name)));

export const forget = (name) => sessionStorage.removeItem(storageKey(name));

export function remember(name, value) {
  try {
    sessionStorage.setItem(storageKey(name), JSON.stringify(value));
  } catch {
    // Storage is full, and an older copy would only mislead.
    forget(name);
  }
}

const forms = () => [...document.querySelectorAll("form:is([method=post], [hx-post]):not([autocomplete=off])")];
const actionOf = (form) => form.getAttribute("action") ?? form.getAttribute("hx-post") ?? "";
const editedActions = new Set();

/** Empties the tab's storage, and keeps this page from adding to it as it goes. */
export function forgetEverything() {
  editedActions.clear();
  sessionStorage.clear();
}

// Nothing is kept before signing in: the address may hold a one-time code, and all visitors would share one copy.
document.addEventListener("input", ({ target }) => account && target.form && editedActions.add(actionOf(target.form)));

window.addEventListener("pagehide", () => {
  const edited = forms().filter((form) => editedActions.has(actionOf(form)));
  if (edited.length > 0) remember("forms", Object.fromEntries(edited.map((f) => [actionOf(f), readFields(f)])));
});

// By pageshow, the page's own scripts are listening, and the browser has restored what it will.
window.addEventListener("pageshow", ({ persisted }) => {
  if (forms().length === 0) return;
  const newVisit = !persisted && !afterSignIn && performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const saved = newVisit ? null : recall("forms");
  forget("forms");
  for (const form of forms().filter((form) => saved?.[actionOf(form)])) {
    restoreFields(form, saved[actionOf(form)]);
    editedActions.add(actionOf(form));
  }
});
