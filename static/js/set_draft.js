// A set's unsaved edit. It is kept in the tab's storage, so that it outlasts a reload and a visit to another page.
import { account } from "./form_memory.js";

export class Draft {
  /** The changed cells by row number, each an object by column. */
  changes = new Map();
  deleted = new Set();
  added = [];
  addedColumns = [];
  /** Whether the tab's storage has the edit as it is. */
  stored = true;

  constructor(address, version) {
    this.key = `set edit ${account} ${address}`;
    this.version = version;
    const kept = sessionStorage.getItem(this.key);
    if (kept) this.take(JSON.parse(kept));
  }

  /** Becomes an edit as the server spells it. */
  take({ version, change = [], delete: deleted = [], add = [], add_columns = [] }) {
    this.version = version;
    this.changes = new Map(change.map(({ row, cells }) => [row, cells]));
    this.deleted = new Set(deleted);
    this.added = add;
    this.addedColumns = add_columns;
    this.store();
  }

  toJSON() {
    return {
      version: this.version,
      change: [...this.changes].map(([row, cells]) => ({ row, cells })),
      delete: [...this.deleted],
      add: this.added,
      add_columns: this.addedColumns,
    };
  }

  get empty() {
    return this.changes.size + this.deleted.size + this.added.length === 0;
  }

  /** How many rows are changed and not also deleted. */
  get changed() {
    return [...this.changes.keys()].filter((row) => !this.deleted.has(row)).length;
  }

  /** Gives a cell of a saved row new text, or with undefined its saved text again. */
  change(row, column, text) {
    const cells = Object.entries({ ...this.changes.get(row), [column]: text }).filter(([, cell]) => cell !== undefined);
    if (cells.length > 0) this.changes.set(row, Object.fromEntries(cells));
    else this.changes.delete(row);
  }

  clear() {
    this.take({ version: this.version });
  }

  store() {
    sessionStorage.removeItem(this.key);
    try {
      if (!this.empty) sessionStorage.setItem(this.key, JSON.stringify(this));
      this.stored = true;
    } catch {
      this.stored = false; // it is too large
    }
  }
}
