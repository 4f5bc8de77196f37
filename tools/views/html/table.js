// Tables that sort and filter. Only the first rows are in the document, so one
// of any length opens at once.

const ROWS_AT_A_TIME = 100;

/**
 * @template Row
 * @param {string} title
 * @param {string} tip
 * @param {(row: Row) => string | null | undefined} value
 * @param {(row: Row) => Child} show
 * @returns {Column<Row>}
 */
function textColumn(title, tip, value, show = value) {
  return { title, tip, value, show, text: true };
}

/**
 * Its cell is empty where the value is unknown.
 * @template Row
 * @param {string} title
 * @param {string} tip
 * @param {(row: Row) => Figure} value
 * @param {(value: number, row: Row) => Child} format
 * @returns {Column<Row>}
 */
function numberColumn(title, tip, value, format) {
  return {
    title,
    tip,
    value,
    show: (row) => value(row) !== null && format(Number(value(row)), row),
  };
}

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Row[]} rows
 * @param {boolean} ascending
 */
function sortedBy(column, rows, ascending) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return rows
    .map((row) => ({ row, key: column.value(row) ?? null }))
    .sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      const order = typeof a === "string" ? compare(a, String(b)) : a - Number(b);
      return ascending ? order : -order;
    })
    .map(({ row }) => row);
}

/**
 * Leaves out the columns in which nothing is known.
 * @template Row
 * @param {Row[]} all
 * @param {(Column<Row> | false)[]} wanted
 * @param {object} [options]
 * @param {string} [options.noun] what a row is; with it, the table has a filter
 * @param {string} [options.filter] the filter's first text
 * @param {[string, (row: Row) => boolean][]} [options.switches]
 * @param {Child} [options.controls]
 */
function table(all, wanted, { noun, filter = "", switches = [], controls = null } = {}) {
  const columns = wanted.flatMap((column) =>
    column && all.some((row) => (column.value(row) ?? "") !== "") ? [column] : [],
  );
  const body = el("tbody");
  const status = el("span", { class: "muted", role: "status" });
  const more = el("button", { type: "button", class: "more" }, "Show more");
  const search = el("input", {
    type: "search",
    value: filter,
    placeholder: `Filter ${noun}s  ( / )`,
    "aria-label": `Filter ${noun}s`,
  });
  const boxes = switches.map(() => el("input", { type: "checkbox" }));
  let ordered = all;
  /** @type {Row[]} */
  let passing = [];

  /** @param {Column<Row>} column */
  const align = (column) => (column.text ? "text" : column.left ? "left" : "number");

  function showMore() {
    const first = body.rows.length;
    for (const row of passing.slice(first, first + ROWS_AT_A_TIME))
      body.append(
        el(
          "tr",
          {},
          columns.map((column) => el("td", { class: align(column) }, column.show(row))),
        ),
      );
    more.hidden = body.rows.length === passing.length;
    const of = passing.length < all.length ? `${grouped(passing.length)} of ` : "";
    const shown = more.hidden ? "" : `; the first ${grouped(body.rows.length)} are shown`;
    fill(status, of + counted(all.length, noun ?? "row") + shown);
  }

  function update() {
    const words = search.value.toLowerCase().split(" ").filter(Boolean);
    const texts = columns.filter((column) => column.text);
    passing = ordered.filter((row) => {
      if (switches.some(([, holds], at) => boxes[at].checked && !holds(row))) return false;
      if (!words.length) return true;
      const text = texts
        .map((column) => column.value(row) ?? "")
        .join("\n")
        .toLowerCase();
      return words.every((word) => text.includes(word));
    });
    body.replaceChildren();
    showMore();
  }

  const headers = columns.map((column) => {
    const button = el("button", { type: "button", "data-tip": column.tip }, column.title);
    const header = el("th", { scope: "col", class: align(column) }, button);
    button.addEventListener("click", () => {
      const ascending = header.ariaSort ? header.ariaSort === "descending" : !!column.text;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = ascending ? "ascending" : "descending";
      ordered = sortedBy(column, all, ascending);
      update();
    });
    return header;
  });
  for (const input of [search, ...boxes]) input.addEventListener("input", update);
  more.addEventListener("click", showMore);
  update();

  return el(
    "div",
    { class: "table" },
    !!noun &&
      el(
        "div",
        { class: "controls" },
        search,
        switches.map(([label], at) => el("label", {}, boxes[at], ` ${label}`)),
        controls,
        status,
      ),
    el("div", { class: "scroller" }, el("table", {}, el("thead", {}, el("tr", {}, headers)), body)),
    more,
  );
}

function startFilterKey() {
  addEventListener("keydown", (event) => {
    const search = document.querySelector("input[type=search]");
    if (
      event.key !== "/" ||
      !(search instanceof HTMLElement) ||
      event.target instanceof HTMLInputElement
    )
      return;
    event.preventDefault();
    search.focus();
  });
}
