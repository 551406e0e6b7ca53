// Keeps what was entered in forms across Back, a reload, and the sign-in page that either may lead to.
// A form opts out with autocomplete="off". Of a secret or a file, only the fact that there was one is kept.
const kept = "form:is([method=post], [hx-post]):not([autocomplete=off])";
const keepable = "[name]:is(input, select, textarea):not([type=hidden], [autocomplete=current-password]), [data-keep]";
const account = document.querySelector("#sign-in-dialog [name=account]")?.value ?? "";
const changed = new Set();

/** Names a page's place in the tab's storage. Whoever signs in next does not get what another person typed. */
export const storageKey = (purpose) => `${purpose} ${account} ${location.pathname}${location.search}`;

/** Whether the sign-in page stood in for this one, and has sent the person on. */
export const afterSignIn = document.referrer.startsWith(`${location.origin}/sign-in`);

const nameOf = (form) => form.getAttribute("action") ?? form.getAttribute("hx-post") ?? "";
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
const isPrivate = (field) => ["password", "file"].includes(field.type);
const fieldName = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);

const markedLost = (field) => field.nextElementSibling?.matches(".lost") ?? false;

function read(field) {
  if (isTicked(field)) return field.checked;
  return isPrivate(field) ? field.value !== "" || markedLost(field) : field.value;
}

function initial(field) {
  if (field.matches("select")) return (field.querySelector("[selected]") ?? field.options[0])?.value;
  return isTicked(field) ? field.defaultChecked : field.defaultValue;
}

// The event is sent even if the browser has restored the value itself, since it tells no script of that.
function write(field, value) {
  if (isPrivate(field)) return value && !read(field) && markLost(field);
  if (value === read(field) && value === initial(field)) return;
  if (field.matches("select") && ![...field.options].some((option) => option.value === value)) return;
  field[isTicked(field) ? "checked" : "value"] = value;
  field.dispatchEvent(new Event(field.matches("select") ? "change" : "input", { bubbles: true }));
}

function markLost(field) {
  const textContent = "Secrets and files are cleared when you leave the page. If this was not saved, enter it again.";
  const note = Object.assign(document.createElement("p"), { className: "hint lost", role: "status", textContent });
  field.after(note);
  field.addEventListener("input", () => note.remove(), { once: true });
}

// A choice may fill in other fields, so the choices go first. Typing may add fields, so each is looked up in its turn.
function restore(form, values) {
  for (const select of form.querySelectorAll("select[name]")) write(select, values[select.name] ?? select.value);
  for (const [name, value] of Object.entries(values)) {
    const field = [...form.querySelectorAll(keepable)].find((field) => fieldName(field) === name);
    if (field) write(field, value);
  }
  changed.add(nameOf(form));
}

function keep() {
  const forms = [...document.querySelectorAll(kept)].filter((form) => changed.has(nameOf(form)));
  if (forms.length === 0) return;
  const valuesIn = (form) =>
    Object.fromEntries([...form.querySelectorAll(keepable)].map((f) => [fieldName(f), read(f)]));
  try {
    sessionStorage.setItem(
      storageKey("forms"),
      JSON.stringify(Object.fromEntries(forms.map((f) => [nameOf(f), valuesIn(f)]))),
    );
  } catch {
    // Storage is full, and an older copy would only mislead.
    sessionStorage.removeItem(storageKey("forms"));
  }
}

// By then the page's own scripts are listening, and the browser has restored what it will.
window.addEventListener("pageshow", ({ persisted }) => {
  if (!document.querySelector(kept)) return;
  const anew = !persisted && !afterSignIn && performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const forms = (!anew && JSON.parse(sessionStorage.getItem(storageKey("forms")))) || {};
  sessionStorage.removeItem(storageKey("forms"));
  for (const form of document.querySelectorAll(kept)) {
    if (forms[nameOf(form)]) restore(form, forms[nameOf(form)]);
  }
});

// A stranger's page keeps nothing: its address may hold a one-time code, and the next stranger would share its place.
document.addEventListener("input", ({ target }) => account && target.form && changed.add(nameOf(target.form)));
// Whoever signs out leaves nothing in the tab, not even a key that they pasted into the wrong field.
document.querySelector("[action='/sign-out']")?.addEventListener("submit", () => {
  changed.clear();
  sessionStorage.clear();
  localStorage.setItem("signed out", Date.now());
});
// Back would otherwise show the next person a page that the browser has kept in memory.
window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted || !account || Number(localStorage.getItem("signed out")) < performance.timeOrigin) return;
  changed.clear();
  document.body.replaceChildren();
  location.reload();
});
window.addEventListener("pagehide", keep);
