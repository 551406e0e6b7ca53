// Ordinary forms. The page is left only once the server is known to be there and the sign-in to be good,
// so that neither can cost what was typed.
import { askFirst } from "./confirm.js";
import { failureText, request } from "./request.js";
import { showFailure } from "./toast.js";

const busyMilliseconds = 10_000;
const sending = new WeakSet();
let cleared;

async function send(form, submitter) {
  const fetched = async (url) => {
    const response = await request(url, { askToSignIn: true }).catch(() => null);
    if (response?.ok) return response;
    showFailure(await failureText(response), () => form.requestSubmit(submitter));
  };
  const question = { ...form.dataset };
  if (question.confirmUrl) {
    question.confirmText = await (await fetched(question.confirmUrl))?.text();
    if (!question.confirmText) return;
  }
  if (question.confirmText && !(await askFirst(question))) return;
  if (!(await fetched("/sign-in/check"))) return;
  cleared = form;
  form.requestSubmit(submitter);
  cleared = undefined;
  submitter?.setAttribute("aria-busy", "true");
  // The form must come back to life after Back, and where the page stays, as after Stop or a download.
  await new Promise((resolve) => {
    setTimeout(resolve, busyMilliseconds);
    window.addEventListener("pageshow", resolve, { once: true });
  });
  submitter?.removeAttribute("aria-busy");
}

// On the window, so that htmx and a page's own script see the event first.
window.addEventListener("submit", (event) => {
  const form = event.target;
  const signedIn = document.querySelector("#sign-in-dialog");
  if (event.defaultPrevented || form === cleared || form.getAttribute("method") !== "post" || !signedIn) return;
  if (form.hasAttribute("data-public")) return;
  event.preventDefault();
  if (sending.has(form)) return;
  sending.add(form);
  send(form, event.submitter).finally(() => sending.delete(form));
});

// The second half of a double click may land on the next page, or under a menu that has closed: on another button.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".action .button, .actions a, .destructive, .bell-action"))
    event.preventDefault();
});

// A choice in a menu closes it.
document.addEventListener("click", ({ target }) => target.closest(".menu .button")?.closest(".menu").hidePopover());

export function showFirstProblem() {
  const field = document.querySelector("[aria-invalid=true]");
  field?.focus();
  (field ?? document.querySelector(".problems"))?.scrollIntoView({ block: "center" });
}

showFirstProblem();
