// Pointing at a sentence that a judge checked lights up its evidence in the passages.

/** The sentence last pointed at. It stays lit, so that one can scroll down to its evidence. */
let chosen;

function light() {
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  const number = chosen?.dataset.statement;
  const related = `[data-statement="${number}"], [data-evidence~="${number}"]`;
  for (const element of chosen?.closest("[data-output]")?.querySelectorAll(related) ?? []) element.classList.add("lit");
}

function choose({ target }) {
  const sentence = target.closest?.("[data-statement]");
  if (!sentence || sentence === chosen) return;
  chosen = sentence;
  light();
}

document.addEventListener("pointerover", choose);
document.addEventListener("focusin", choose);
// A cell of the grid fetches its passages when it is unfolded.
document.addEventListener("htmx:after:swap", light);

document.addEventListener("click", ({ target }) => {
  const output = target.closest("mark[data-statement]")?.closest("[data-output]");
  if (!output || target.closest("a") || !getSelection().isCollapsed) return;
  output.querySelector(".rows-foot details")?.toggleAttribute("open", true);
  output.querySelector("[data-evidence].lit")?.scrollIntoView({ block: "nearest" });
});
