// A running task's report redraws itself, which must not fold what the reader has opened.
window.htmx.config.morphIgnore.push("open");

// A link to a section unfolds it.
function unfoldTarget() {
  const section = document.getElementById(location.hash.slice(1));
  if (!(section instanceof HTMLDetailsElement)) return;
  section.open = true;
  section.scrollIntoView();
}

unfoldTarget();
addEventListener("hashchange", unfoldTarget);
