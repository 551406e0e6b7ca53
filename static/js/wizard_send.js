// The wizard's requests. A reply is used only if the form still holds what was sent, so it never undoes typing.
import { failureText, isRefusedForm, request } from "./request.js";
import { hideFailure, showFailure } from "./toast.js";
import { form, replace, serialize } from "./wizard_form.js";
import { enterStep, forgetForm, rememberForm } from "./wizard_history.js";
import { whileTrying } from "./wizard_trying.js";

const editAddress = form.getAttribute("action");
const trial = form.querySelector("#trial");
/** The refresh under way, which anything newer cancels, and the action under way, which nothing does. */
let refreshing;
let acting;
/** What the form held when the trial on show was run. */
let tried;

/** Resolves to the reply, or to nothing once a failure has been shown. */
async function post(address, body, retry, signal) {
  let response = null;
  let html;
  try {
    response = await request(address, { method: "POST", body: new URLSearchParams(body), signal });
    html = await response.text();
  } catch {
    if (signal?.aborted) return undefined;
    response = null;
  }
  if (!response?.ok && !isRefusedForm(response)) {
    showFailure(await failureText(response, html), retry);
    return undefined;
  }
  hideFailure();
  return { html, ok: response.ok, next: response.headers.get("HX-Redirect") };
}

function accept(html) {
  replace(html);
  enterStep();
  rememberForm();
  trial.classList.toggle("stale", tried !== taskFields());
}

function taskFields() {
  const fields = new URLSearchParams(serialize());
  for (const name of ["step", "attempted", "name", "suggested", "replace_revision"]) fields.delete(name);
  return fields.toString();
}

/** Sends the form until a reply fits it. Only an edit is repeated: after any other address, the form is redrawn. */
async function exchange({ address, fields }, retry, signal) {
  const sent = serialize();
  const reply = await post(address ?? editAddress, `${sent}&${new URLSearchParams(fields)}`, retry, signal);
  if (!reply || signal?.aborted) return;
  if (reply.next) {
    forgetForm();
    location.assign(reply.next);
    // The form stays busy until the page has gone.
    return new Promise(() => {});
  }
  if (reply.html && sent === serialize()) return accept(reply.html);
  return exchange(address ? {} : { fields }, retry, signal);
}

function markBusy() {
  form.toggleAttribute("data-busy", Boolean(acting || refreshing));
}

/** Redraws the form. An action under way does that itself, and so does the restoring of an inert form. */
export async function refresh() {
  if (acting || form.inert) return;
  refreshing?.abort();
  const mine = new AbortController();
  refreshing = mine;
  markBusy();
  await exchange({}, refresh, mine.signal);
  if (refreshing === mine) refreshing = undefined;
  markBusy();
}

async function runAction(work) {
  refreshing?.abort();
  acting = work();
  markBusy();
  await acting;
  acting = undefined;
  markBusy();
}

/** Does what a button asks. While one action is under way, another is ignored unless it is to wait. */
export async function act(action) {
  while (action.wait && acting) await acting;
  if (acting) return;
  action.button?.setAttribute("aria-busy", "true");
  await runAction(() => exchange(action, () => act(action)));
  action.button?.removeAttribute("aria-busy");
}

/** Brings back a remembered form. Until then the page's own, older one takes no input. */
export function restore(fields) {
  form.inert = true;
  return runAction(async () => {
    const reply = await post(editAddress, fields, () => restore(fields));
    if (reply) accept(reply.html);
  });
}

/** Runs the trial, which can take long, while the form stays free to edit. */
export async function tryRows(button) {
  if (trial.ariaBusy) return;
  const address = button.getAttribute("formaction");
  trial.ariaBusy = "true";
  const [sent, fields] = [serialize(), taskFields()];
  const reply = await whileTrying(button, (signal) => post(address, sent, () => tryRows(button), signal));
  trial.ariaBusy = null;
  if (!reply) return;
  if (!reply.ok) return sent === serialize() && !acting ? accept(reply.html) : refresh();
  const drawn = new DOMParser().parseFromString(reply.html, "text/html");
  trial.replaceChildren(...drawn.querySelector("#trial").childNodes);
  tried = fields;
  trial.classList.toggle("stale", tried !== taskFields());
  trial.focus({ preventScroll: true });
  trial.scrollIntoView({ block: "start" });
}
