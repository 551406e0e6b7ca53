/** Names a key as data-key does. On a keyboard without Latin letters, it goes by the key's place. */
export function keyName({ key, code }) {
  const foreign = key.length === 1 && key > "~" && /^(Key|Digit)/.test(code);
  return (foreign ? code.at(-1) : key).toLowerCase();
}
