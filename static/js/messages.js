// What the scripts say. The server puts it into the reader's language, in views/layout_messages.go.
const messages = JSON.parse(document.querySelector("#messages").textContent);

/** Returns the message with that name, with each {slot} filled from values. */
export function say(name, values = {}) {
  return messages[name].replace(/\{(\w+)\}/g, (_, slot) => values[slot]);
}
