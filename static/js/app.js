// What every page does.
import "./forms.js";
import "./htmx.js";
import "./copy.js";
import "./times.js";

document.querySelector("[data-back]")?.addEventListener("click", () => history.back());
