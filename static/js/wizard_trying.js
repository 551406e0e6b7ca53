// What the wizard shows while a trial runs: what holds it up, and a button that cancels it.
import { request } from "./request.js";
import { form } from "./wizard_form.js";

const pollMilliseconds = 1000;
const panel = form.querySelector("#trying");
const waits = panel.querySelector("#trial-waits");
const cancel = panel.querySelector("#cancel-trial");

async function showWaits(address, signal) {
  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
    try {
      const response = await request(address, { signal });
      const html = response.ok ? await response.text() : "";
      if (html !== waits.innerHTML) waits.innerHTML = html;
    } catch {
      // The trial's own request meets the same failure, and reports it.
    }
  }
}

/** Shows the panel until send resolves. Cancelling aborts send's signal, which ends the calls on the server too. */
export async function whileTrying(button, send) {
  const running = new AbortController();
  cancel.onclick = () => {
    running.abort();
    button.focus();
  };
  waits.replaceChildren();
  panel.hidden = false;
  panel.scrollIntoView({ block: "nearest" });
  showWaits(button.getAttribute("formaction"), running.signal);
  const reply = await send(running.signal);
  running.abort();
  panel.hidden = true;
  return reply;
}
