// The keys of the page on which written questions are kept, edited or dropped. A button names its key in data-key.
import { keyName } from "./key_name.js";

const editor = () => document.querySelector("#question-edit");

function showEditor(shown) {
  editor().hidden = !shown;
  document.querySelector("#question-read").hidden = shown;
  (shown ? editor().elements.query : document.querySelector("[data-edit]")).focus();
}

document.addEventListener("click", ({ target }) => target.closest("[data-edit]") && showEditor(true));
document.addEventListener("reset", ({ target }) => target === editor() && showEditor(false));

document.addEventListener("keydown", (event) => {
  // A held key must not decide on questions unseen.
  if (!event.key || event.repeat || event.altKey) return;
  if (document.querySelector(":modal, :popover-open:not(#toast)")) return;
  if (editor()?.hidden === false) {
    if (event.key === "Escape") editor().reset();
    if (event.key === "Enter" && !event.shiftKey && event.target.matches("#question-edit textarea")) {
      event.preventDefault();
      editor().requestSubmit();
    }
    return;
  }
  if (event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  const button = document.querySelector(`#question-review [data-key="${CSS.escape(keyName(event))}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

// The count of questions to evaluate follows each decision.
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.request.method === "POST") document.body.dispatchEvent(new Event("reviewed"));
});
