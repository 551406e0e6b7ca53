// Offers the names of the time zones, and starts a new schedule in the reader's own.
const zones = new Set(["UTC", ...Intl.supportedValuesOf("timeZone")]);
document.getElementById("zones").append(...[...zones].map((zone) => new Option(zone)));

const field = document.querySelector("[name=zone][data-suggest]");
if (field) field.defaultValue = Intl.DateTimeFormat().resolvedOptions().timeZone;
