// A set's table as a grid: it shows a Draft over the saved rows, and edits cells with the mouse or the keyboard.
import { say } from "./messages.js";

/** A long paste would otherwise stall the page. */
const newRowsShown = 500;
const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const own = (cells, column) => (cells && Object.hasOwn(cells, column) ? cells[column] : undefined);

export class Grid {
  /** The whole text of each saved cell, once it is known. */
  saved = new WeakMap();

  /** wholeRow resolves to the cells of the row at a position, or to nothing. onChange follows each change. */
  constructor(root, draft, { wholeRow, onChange }) {
    Object.assign(this, { root, draft, wholeRow, onChange, columns: JSON.parse(root.dataset.columns) });
    root.addEventListener("click", ({ target }) => this.edit(target.closest(".set-cell")));
    root.addEventListener("keydown", (event) => this.onKey(event));
    root.addEventListener("focusin", ({ target }) => this.makeTabStop(target.closest("tbody td")));
  }

  get table() {
    return this.root.querySelector("table");
  }

  columnOf = (cell) => this.columns[cell.cellIndex - 1];

  /** Draws the draft on the page of rows that is shown. */
  draw() {
    const { table, draft } = this;
    table.role = "grid";
    table.setAttribute("aria-describedby", "set-keys");
    table.parentElement.removeAttribute("tabindex");
    table.tBodies[1]?.remove();
    const body = table.createTBody();
    const first = Math.max(0, draft.added.length - newRowsShown);
    if (first > 0) {
      const note = Object.assign(body.insertRow().insertCell(), { colSpan: this.columns.length + 2 });
      note.textContent = say("newRowsHidden", { count: first });
    }
    for (let index = first; index < draft.added.length; index++) {
      const row = this.root.querySelector("#set-new-row").content.firstElementChild.cloneNode(true);
      row.dataset.added = index;
      row.cells[0].append(` ${index + 1}`);
      body.append(row);
    }
    for (const row of table.querySelectorAll("[data-row]")) this.markDeleted(row);
    for (const cell of table.querySelectorAll(".set-cell")) this.drawCell(cell);
    for (const stop of table.querySelectorAll("tbody :is(td, a, button)")) stop.tabIndex = -1;
    this.makeTabStop(table.querySelector(".set-cell"));
  }

  markDeleted(row) {
    const deleted = this.draft.deleted.has(Number(row.dataset.row));
    row.classList.toggle("deleted", deleted);
    row.querySelector("button").ariaPressed = deleted;
  }

  /** Returns the text that the draft has for a cell, if any. */
  typed(cell) {
    const { row, added } = cell.parentElement.dataset;
    return own(row ? this.draft.changes.get(Number(row)) : this.draft.added[added], this.columnOf(cell));
  }

  drawCell(cell) {
    const shown = cell.firstElementChild;
    const typed = this.typed(cell);
    cell.dataset.start ??= shown.textContent;
    shown.textContent = typed ?? cell.dataset.start;
    cell.classList.toggle("changed", typed !== undefined && "row" in cell.parentElement.dataset);
    if (typed?.length > 40) cell.classList.add("long");
  }

  /** The table is one stop for Tab, and the arrows move within it. */
  makeTabStop(cell) {
    if (!cell) return;
    for (const stop of this.table.querySelectorAll("[tabindex='0']")) stop.tabIndex = -1;
    this.focusable(cell).tabIndex = 0;
  }

  focusable = (cell) => cell.querySelector("a, button") ?? cell;

  /** Resolves to a cell's saved text as a textarea would hold it, or to undefined if that cannot be fetched. */
  async savedText(cell) {
    const row = cell.parentElement;
    if (!("cut" in row.dataset)) return cell.dataset.start;
    if (!this.saved.has(row)) {
      const cells = await this.wholeRow(Number(row.dataset.position));
      if (!cells) return undefined;
      this.saved.set(row, cells);
    }
    return this.saved.get(row)[this.columnOf(cell)].replace(/\r\n?/g, "\n");
  }

  write(cell, text, saved) {
    const { row, added } = cell.parentElement.dataset;
    if (row) this.draft.change(Number(row), this.columnOf(cell), text === saved ? undefined : text);
    else this.draft.added[added] = { ...this.draft.added[added], [this.columnOf(cell)]: text };
    this.drawCell(cell);
    this.onChange();
  }

  /** Opens a cell. Each keystroke goes into the draft at once, so leaving the cell in any way keeps it. */
  async edit(cell) {
    if (!cell || cell.matches(".deleted *, :has(textarea)")) return;
    cell.focus();
    const saved = await this.savedText(cell);
    if (saved === undefined || document.activeElement !== cell) return;
    const field = Object.assign(document.createElement("textarea"), { className: "input", dir: "auto" });
    field.defaultValue = this.typed(cell) ?? saved;
    field.ariaLabel = this.columnOf(cell);
    field.oninput = () => this.write(cell, field.value, saved);
    // The window also loses the focus, as while the text is being looked up elsewhere.
    field.onblur = () => document.activeElement !== field && field.remove();
    cell.append(field);
    field.focus();
    field.scrollIntoView({ block: "nearest", inline: "nearest" });
    field.setSelectionRange(field.value.length, field.value.length);
  }

  onKey(event) {
    const cell = event.target.closest("tbody td");
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    const handled = event.target.matches("textarea") ? this.keyInField(event, cell) : this.keyOnCell(event, cell);
    if (handled) event.preventDefault();
  }

  keyInField({ key, shiftKey, target: field }, cell) {
    if (key === "Tab") {
      const cells = [...this.table.querySelectorAll("tr:not(.deleted) .set-cell")];
      const next = cells[cells.indexOf(cell) + (shiftKey ? -1 : 1)];
      if (next) this.edit(next);
      else cell.focus(); // and Tab then leaves the table
      return Boolean(next);
    }
    if (key === "Escape") {
      field.value = field.defaultValue;
      field.oninput();
    } else if (key !== "Enter" || shiftKey) {
      return false;
    }
    cell.focus();
    return true;
  }

  keyOnCell({ key }, cell) {
    if ((key === "Enter" || key === "F2") && cell.matches(".set-cell")) return this.edit(cell);
    if (!steps[key]) return false;
    const [down, right] = steps[key];
    const row = this.table.rows[cell.parentElement.rowIndex + down];
    const next = row?.cells[cell.cellIndex + right] ?? (down ? row?.cells[0] : undefined);
    if (next?.matches("td")) this.focusable(next).focus();
    return true;
  }

  /** Deletes a row, or takes its deletion back. */
  toggleDeleted(row) {
    const { deleted, added } = this.draft;
    if ("added" in row.dataset) {
      const index = row.rowIndex;
      added.splice(Number(row.dataset.added), 1);
      this.draw();
      const near = this.table.rows[Math.min(index, this.table.rows.length - 1)];
      (near.querySelector("button") ?? this.root.querySelector("button")).focus();
    } else {
      if (!deleted.delete(Number(row.dataset.row))) deleted.add(Number(row.dataset.row));
      this.markDeleted(row);
    }
    this.onChange();
  }

  /** Adds rows, and returns the first cell of the last. */
  add(rows) {
    this.draft.added = this.draft.added.concat(rows);
    this.draw();
    this.onChange();
    return this.table.tBodies[1].lastElementChild.cells[1];
  }
}
