// A select that sends its form when it changes. Someone who used the keyboard finds the focus on it again on the next
// page. After the mouse it stays free, so that the page's own keys work.
const focusKey = "focus after submit";
let byKeyboard = false;

for (const type of ["keydown", "pointerdown"]) {
  document.addEventListener(type, () => (byKeyboard = type === "keydown"), { capture: true });
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-submit-on-change]")) return;
  if (byKeyboard) sessionStorage.setItem(focusKey, target.id);
  target.form.requestSubmit();
});

// After the browser's own jump to the address's fragment, which would take the focus away.
addEventListener("load", () => {
  const select = document.getElementById(sessionStorage.getItem(focusKey));
  sessionStorage.removeItem(focusKey);
  select?.focus();
});
