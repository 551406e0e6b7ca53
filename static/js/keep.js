// Keeps what was typed into a form marked data-keep across Back and reload. Secrets are never kept.
const form = () => document.querySelector("form[data-keep]");
const key = `form ${location.pathname}${location.search}`;
const keepable = "[name]:not([type=password], [type=hidden], [type=file], [type=checkbox], [type=radio])";
let changed = false;

function restore(values) {
  // A choice may fill in or reveal other fields, so the choices go first.
  for (const select of form().querySelectorAll("select[name]")) {
    if (select.value === (values[select.name] ?? select.value)) continue;
    select.value = values[select.name];
    select.dispatchEvent(new Event("change", { bubbles: true }));
  }
  for (const field of form().querySelectorAll(keepable)) field.value = values[field.name] ?? field.value;
  changed = true;
}

function keep() {
  const values = [...form().querySelectorAll(keepable)].map(({ name, value }) => [name, value]);
  try {
    sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(values)));
  } catch {
    // Storage is full, and an older copy would only mislead.
    sessionStorage.removeItem(key);
  }
}

if (form()) {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") sessionStorage.removeItem(key);
  // By then the page's own scripts are listening, and the browser has restored what it will.
  window.addEventListener("pageshow", () => {
    const kept = sessionStorage.getItem(key);
    if (kept) restore(JSON.parse(kept));
  });
  document.addEventListener("input", ({ target }) => {
    changed ||= target.form === form();
  });
  window.addEventListener("pagehide", () => changed && keep());
}
