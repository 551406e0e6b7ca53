// What every page does.
import "./composition.js";
import "./forms.js";
import "./autosubmit.js";
import "./htmx.js";
import "./bell.js";
import "./copy.js";
import "./dialogs.js";
import "./form_memory.js";
import "./sign_out.js";
import "./times.js";

const back = document.querySelector("[data-back]");
back?.addEventListener("click", () => history.back());
// In a new tab there is nowhere to go back to.
if (back) back.hidden = history.length === 1;

// On a phone, the top bar's links scroll sideways.
const section = document.querySelector(".bar-links [aria-current]");
if (section) section.parentElement.scrollLeft = section.offsetLeft - innerWidth / 2;

// A page that shows a new link or token is the reply to a form. Reloading it must not make another.
const credential = document.querySelector("[data-reload-at]");
if (credential) history.replaceState(null, "", credential.dataset.reloadAt);
