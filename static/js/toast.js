// The message at the foot of the window that says a request failed.
const toast = document.querySelector("#toast");
const retryButton = toast.querySelector("[data-retry]");

/** Shows a failure, with a button that calls retry if one is given. */
export function showFailure(message, retry) {
  toast.togglePopover(true);
  toast.querySelector("[role=alert]").textContent = message;
  retryButton.hidden = !retry;
  retryButton.onclick = () => {
    hideFailure();
    retry();
  };
}

export function hideFailure() {
  toast.togglePopover(false);
}
