// Tables with all their rows, to sort, filter, save and follow.

const ID_OF = new Map(Object.entries({
  feature: "feature", feature_a: "feature_a", feature_b: "feature_b",
  name: "feature", name_a: "feature_a", name_b: "feature_b",
}));
const collator = new Intl.Collator("en", { numeric: true });

// As the report prints numbers everywhere.
function cellText(value) {
  if (value === null) return "–";
  if (typeof value !== "number") return String(value);
  const size = Math.abs(value);
  if (value === 0 || (size >= 1000 && size < 1e9)) return count(Math.round(value));
  return size >= 0.001 && size < 1000 ? value.toPrecision(3) : value.toExponential(1).replace(/e([-+])(\d)$/, "e$10$2");
}

// A number comes as a code for its place among the sizes: see _pool in page.py.
let sizesUsed = 0;
const decoded = (code) => (
  code === 0 ? null : Math.sign(code) * (data.sizes[Math.abs(code) === 1 ? sizesUsed++ : Math.abs(code) - 2] ?? Infinity)
);

class Table {
  indexes = new Map();

  constructor({ name, title, headings, columns, numeric, pooled }) {
    Object.assign(this, { name, title, headings, numeric, pooled, columns: new Map(columns) });
    for (const column of pooled) this.columns.set(column, this.columns.get(column).map(decoded));
    this.rows = d3.range(columns[0][1].length);
  }

  has = (column) => this.columns.has(column);
  at = (column, row) => this.columns.get(column)?.[row];
  className = (column) => (this.numeric.includes(column) ? "number" : "text");
  entries = (column) => this.columns.get(column).flatMap((cell, row) => [cell ?? []].flat().map((text) => [text, row]));
  where = (column, value) => this.rows.filter((row) => this.at(column, row) === value);

  // What a click on the row opens.
  detail(row) {
    if (this.has("set")) return { set: this.at("set", row), kind: this.at("kind", row) };
    if (this.at("feature_a", row)) return { pair: [this.at("feature_a", row), this.at("feature_b", row)], from: this.name };
    return fullNames.has(this.at("feature", row)) ? { feature: this.at("feature", row) } : null;
  }

  content(column, row) {
    const value = this.at(column, row);
    if (Array.isArray(value)) {
      return value.flatMap((text) => [", ", idsByName.has(text) ? featureLink(idsByName.get(text)) : text]).slice(1);
    }
    const id = this.at(ID_OF.get(column), row);
    // A model's term may be a pair.
    if (ID_OF.get(column) === "feature" && this.at("feature_a", row)) return link(value, this.detail(row));
    if (fullNames.has(id)) return link(value, { feature: id });
    if (column === "set") return link(value, this.detail(row));
    return Number.isInteger(value) && !this.pooled.includes(column) ? count(value) : cellText(value);
  }

  cell(column, row) {
    const cell = element("td", this.content(column, row), { className: this.className(column) });
    cell.classList.toggle("long", cell.textContent.length > 35);
    return cell;
  }

  line(row, cells) {
    const detail = this.detail(row);
    const line = element("tr", detail?.pair ? [...cells, element("td", link("Plot", detail), { className: "plot" })] : cells);
    if (detail) {
      line.className = "opens";
      line.onclick = ({ target }) => target.closest("button") || !getSelection().isCollapsed || go({ detail });
    }
    return line;
  }
}

const tables = data.tables.map((table) => new Table(table));

function attach(table, listing) {
  const columns = table.headings.map(([column]) => column);
  const search = listing.querySelector("input");
  const more = listing.querySelector(".more");
  const headings = [...listing.querySelectorAll("th")];
  const texts = [...table.columns.keys()].filter((column) => ID_OF.has(column) || columns.includes(column));
  const named = texts.filter((column) => ID_OF.has(column) || ["set", "members", "sample", "id"].includes(column));
  const searched = table.has("set") ? [...table.columns.keys()].filter((each) => /^(set|members|leading)$/.test(each))
    : named.length ? named : texts.filter((column) => !table.numeric.includes(column));
  const boxes = table.headings.map(([column, heading]) => element("input", [], {
    type: "search",
    autocomplete: "off",
    ariaLabel: `Filter by ${heading}`,
    placeholder: table.numeric.includes(column) ? "<, >" : "",
  }));
  const order = [...table.rows];
  let found = order;
  let limit = Number(listing.dataset.atFirst);

  const show = () => {
    const filters = boxes.flatMap(({ value }, place) => {
      if (!value.trim()) return [];
      const column = columns[place];
      return table.numeric.includes(column) ? numberFilter(table, column, value) : textFilter(table, [column], value);
    });
    if (search.value.trim()) filters.push(textFilter(table, searched, search.value));
    found = order.filter((row) => filters.every(({ test }) => test(row)));
    const lines = found.slice(0, limit).map((row) => table.line(row, columns.map((column) => table.cell(column, row))));
    listing.querySelector("tbody").replaceChildren(...lines);
    more.hidden = found.length <= limit;
    const among = filters.length ? ` that match, among ${count(order.length)}` : "";
    const status = [`Showing ${count(lines.length)} of ${count(found.length, "row")}${among}.`, ...filters.map(({ note }) => note)];
    listing.querySelector("[role=status]").textContent = status.filter(Boolean).join(" ");
  };

  headings.forEach((heading, place) => {
    const cells = table.columns.get(columns[place]);
    const compare = table.numeric.includes(columns[place]) ? (a, b) => a - b : collator.compare;
    heading.replaceChildren(button(heading.textContent, () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      // Missing values stay last in both directions.
      order.sort((a, b) => (cells[a] === null) - (cells[b] === null) || sign * compare(cells[a], cells[b]) || a - b);
      show();
    }));
  });
  if (table.has("feature_a")) headings.at(-1).after(element("td"));
  if (order.length > limit) {
    const cells = boxes.map((box, place) => element("td", box, { className: headings[place].className }));
    listing.querySelector("thead").append(element("tr", cells, { className: "filters" }));
    search.hidden = false;
  }
  listing.addEventListener("input", show);
  more.onclick = () => {
    limit *= 4;
    show();
  };
  more.after(" ", button("Save rows", () => saveRows(table, found)));
  table.reveal = (ids) => {
    boxes.forEach((box) => { box.value = ""; });
    Object.assign(search, { value: ids.join(", "), hidden: false });
    show();
    listing.scrollIntoView();
    search.focus({ preventScroll: true });
  };
  show();
}

for (const table of tables.filter(({ headings }) => headings.length)) {
  attach(table, document.getElementById(`table-${table.name}`));
}
