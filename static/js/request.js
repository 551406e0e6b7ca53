// Requests that ask the person to sign in and go on, if the sign-in has expired.
import { say } from "./messages.js";

const dialog = document.querySelector("#sign-in-dialog");
let signingIn;
let declined = false;

/** Resolves to whether the person signed in again. Requests that wait together share one dialog. */
function signInAgain() {
  signingIn ??= new Promise((resolve) => {
    dialog.returnValue = "";
    dialog.showModal();
    closeOnRenewal();
    const closed = () => {
      signingIn = undefined;
      declined = dialog.returnValue !== "signed-in";
      dialog.querySelector("form").reset();
      resolve(!declined);
    };
    dialog.addEventListener("close", closed, { once: true });
  });
  return signingIn;
}

dialog?.addEventListener("submit", async (event) => {
  if (event.submitter?.value === "cancel") return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target));
  const response = await fetch("/sign-in/renew", { method: "POST", body, headers: scriptHeaders }).catch(() => null);
  if (response?.ok) dialog.close("signed-in");
  else dialog.querySelector(".problem").textContent = await failureText(response);
});

// Single sign-on happens in another tab, whose last page runs renewed.js. The channel is open only while the dialog is,
// because a message would drop a page that the browser keeps for Back.
function closeOnRenewal() {
  const channel = new BroadcastChannel("signed in");
  channel.onmessage = ({ data: user }) => user === dialog.dataset.user && dialog.close("signed-in");
  dialog.addEventListener("close", () => channel.close(), { once: true });
}

/** This header asks the server for a failure as a sentence, not as a page. */
const scriptHeaders = { "HX-Request": "true" };

/**
 * Like fetch, but if the sign-in has ended it asks for a new one and then sends the request again.
 * Once the person has declined, only a write or options.askToSignIn asks again, so that polling does not nag.
 */
export async function request(url, options = {}) {
  const send = () => fetch(url, { ...options, headers: { ...scriptHeaders, ...options.headers } });
  const response = await send();
  const mayAsk = !declined || options.askToSignIn || (options.method ?? "GET") !== "GET";
  return response.status === 401 && dialog && mayAsk && (await signInAgain()) ? send() : response;
}

/** Whether a reply is a form drawn again with its problems, and so no failure. */
export const isRefusedForm = (response) =>
  [409, 422].includes(response?.status) && response.headers.get("Content-Type")?.startsWith("text/html");

/** Says why a request failed. The response is null if none came; text is its body, if already read. */
export async function failureText(response, text) {
  if (response?.headers.get("Content-Type")?.startsWith("text/plain")) return text ?? response.text();
  if (response?.status === 413) return say("tooLarge");
  return say("unreachable");
}
