// While an input method is composing, as for Chinese, the keys belong to it and the text is not yet what was meant.
// Both are kept from every other script here, so that none of them has to know.
const first = { capture: true };

// Safari ends the composition before it sends the Enter that did so, which only the key code 229 gives away.
addEventListener(
  "keydown",
  (event) => (event.isComposing || event.keyCode === 229) && event.stopImmediatePropagation(),
  first,
);

addEventListener("input", (event) => event.isComposing && event.stopImmediatePropagation(), first);
addEventListener("compositionend", ({ target }) => target.dispatchEvent(new Event("input", { bubbles: true })));
