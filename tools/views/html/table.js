// Tables that sort and filter. Only the first rows are in the document, so one
// of any length opens at once. The address keeps each table's state.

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
 * Whether a row has every word. A text column has any part of its text, and a
 * column that is `exact` has its whole value. `title=value` names one column.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {string} filter
 * @returns {(row: Row) => boolean}
 */
function matcher(columns, filter) {
  /** @type {(column: Column<Row>, row: Row) => string} */
  const textOf = (column, row) =>
    String(column.exact?.(row) ?? column.value(row) ?? "").toLowerCase();
  const words = filter.toLowerCase().split(" ").filter(Boolean);
  const tests = words.map((word) => {
    const named = columns.find(({ title }) => word.startsWith(`${title.toLowerCase()}=`));
    return (/** @type {Row} */ row) =>
      (!!named && textOf(named, row) === word.slice(named.title.length + 1)) ||
      columns.some((column) =>
        column.text
          ? textOf(column, row).includes(word)
          : column.exact && textOf(column, row).split(" ")[0] === word,
      );
  });
  return (row) => tests.every((test) => test(row));
}

/**
 * Leaves out the columns in which nothing is known.
 * @template Row
 * @param {Row[]} all
 * @param {(Column<Row> | false)[]} wanted
 * @param {object} [options]
 * @param {string} [options.noun] what a row is; with it, the table has a filter
 * @param {string} [options.key] its name in the address; by default, its noun or first title
 * @param {number} [options.step] how many rows are added at a time
 * @param {string} [options.filter] the filter's first text
 * @param {[string, (row: Row) => boolean][]} [options.switches]
 * @param {Child} [options.controls]
 */
function table(all, wanted, options = {}) {
  const { noun, step = ROWS_AT_A_TIME, filter = "", switches = [], controls = null } = options;
  const columns = wanted.flatMap((column) =>
    column && all.some((row) => (column.value(row) ?? "") !== "") ? [column] : [],
  );
  const key = options.key ?? noun ?? columns[0]?.title.toLowerCase();
  const body = el("tbody");
  const status = el("span", { class: "muted", role: "status" });
  const more = el("button", { type: "button", class: "more" }, "Show more");
  const search = el("input", {
    type: "search",
    value: setting(`${key}.filter`) ?? filter,
    placeholder: `Filter ${noun}s  ( / )`,
    "aria-label": `Filter ${noun}s`,
  });
  const ticked = setting(`${key}.only`)?.split(",") ?? [];
  const boxes = switches.map(([label]) =>
    el("input", { type: "checkbox", checked: ticked.includes(label) && "" }),
  );
  let ordered = all;
  /** @type {Row[]} */
  let passing = [];

  /** @param {Column<Row>} column */
  const align = (column) => (column.text ? "text" : column.left ? "left" : "number");

  /** @param {number} count */
  function showMore(count) {
    const first = body.rows.length;
    for (const row of passing.slice(first, first + count))
      body.append(
        el(
          "tr",
          {},
          columns.map((column) =>
            el("td", { class: align(column) }, el("div", {}, column.show(row))),
          ),
        ),
      );
    more.hidden = body.rows.length === passing.length;
    const of = passing.length < all.length ? `${grouped(passing.length)} of ` : "";
    const shown = more.hidden ? "" : `; the first ${grouped(body.rows.length)} are shown`;
    fill(status, of + counted(all.length, noun ?? "row") + shown);
  }

  function update(count = step) {
    const matches = matcher(columns, search.value);
    passing = ordered.filter(
      (row) => switches.every(([, holds], at) => !boxes[at].checked || holds(row)) && matches(row),
    );
    body.replaceChildren();
    showMore(count);
  }

  /**
   * @param {number} index
   * @param {boolean} ascending
   */
  function sort(index, ascending) {
    for (const header of headers) header.ariaSort = null;
    headers[index].ariaSort = ascending ? "ascending" : "descending";
    ordered = sortedBy(columns[index], all, ascending);
  }

  const headers = columns.map((column, index) => {
    const button = el("button", { type: "button", "data-tip": column.tip }, column.title);
    const header = el("th", { scope: "col", class: align(column) }, button);
    button.addEventListener("click", () => {
      const ascending = header.ariaSort ? header.ariaSort === "descending" : !!column.text;
      sort(index, ascending);
      update();
      remember({
        [`${key}.sort`]: column.title,
        [`${key}.ascending`]: ascending ? "" : null,
        [`${key}.rows`]: null,
      });
    });
    return header;
  });
  for (const input of [search, ...boxes])
    input.addEventListener("input", () => {
      update();
      const only = switches.flatMap(([label], at) => (boxes[at].checked ? [label] : []));
      remember({
        [`${key}.filter`]: search.value === filter ? null : search.value,
        [`${key}.only`]: only.join(",") || null,
        [`${key}.rows`]: null,
      });
    });
  more.addEventListener("click", () => {
    showMore(step);
    remember({ [`${key}.rows`]: String(body.rows.length) });
  });
  const sorted = columns.findIndex(({ title }) => title === setting(`${key}.sort`));
  if (sorted >= 0) sort(sorted, setting(`${key}.ascending`) !== null);
  update(Math.max(step, Number(setting(`${key}.rows`)) || 0));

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

/** A table scrolls sideways in its own box, and CSS would stick its titles to that box. */
function keepTitlesInSight() {
  const moves = [...document.querySelectorAll("table")].map((element) => {
    const { top, height } = element.getBoundingClientRect();
    const room = height - 2 * (element.tHead?.offsetHeight ?? 0);
    return { titles: element.tHead, down: Math.max(0, Math.min(-top, room)) };
  });
  for (const { titles, down } of moves) titles?.style.setProperty("translate", `0 ${down}px`);
}

function startTables() {
  addEventListener("scroll", keepTitlesInSight);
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
