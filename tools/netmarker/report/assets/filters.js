// What is typed into a table's boxes, as a test of its rows.

const NUMBER = String.raw`[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?`;
const COMPARISONS = {
  "<": (a, b) => a < b, "<=": (a, b) => a <= b, "≤": (a, b) => a <= b,
  ">": (a, b) => a > b, ">=": (a, b) => a >= b, "≥": (a, b) => a >= b,
};
const LONGEST_ID_IN_WORDS = 15;

// A comparison, a range, or a number as it is shown.
function numberFilter(table, column, typed) {
  const cells = table.columns.get(column);
  const text = typed.replace(/\s/g, "").replaceAll("−", "-").toLowerCase();
  const value = (digits) => Number(digits.replace(/^([-+]?[1-9]\d{0,2}),(\d{3})$/, "$1$2").replace(",", "."));
  const [, low, high] = text.match(`^(${NUMBER})(?:\\.\\.|to)(${NUMBER})$`) ?? [];
  const [, sign, bound] = text.match(`^([<>]=?|[≤≥]|=?)(${NUMBER})$`) ?? [];
  if (!low && !bound) {
    return { test: () => false, note: `“${typed}” is not a number, a bound such as <0.05, or a range such as 1..2.` };
  }
  const [least, most, limit] = [low, high, bound].map((each) => value(each ?? ""));
  const equal = (cell) => cell === limit || Number(cell.toPrecision(3)) === limit;
  const passes = low ? (cell) => cell >= least && cell <= most : (cell) => (COMPARISONS[sign] ?? equal)(cell, limit);
  return { test: (row) => cells[row] !== null && passes(cells[row]) };
}

// The rows that hold each folded text.
function rowsByText(table, column) {
  if (!table.indexes.has(column)) {
    const rows = d3.group(table.entries(column), ([text]) => text);
    const joined = d3.rollup(rows, (alike) => alike.flatMap(([, each]) => each.map(([, row]) => row)), ([text]) => folded(text));
    table.indexes.set(column, joined);
  }
  return table.indexes.get(column);
}

// Ids may hold spaces and commas themselves, so the longest run of words that is an id counts as one.
function splitList(typed, isKnown) {
  const pieces = typed.trim().split(/([\s,;]+)/);
  const ids = [];
  for (let start = 0; start < pieces.length; ) {
    let end = Math.min(pieces.length, start + 2 * LONGEST_ID_IN_WORDS - 1);
    while (end > start + 1 && !isKnown(folded(pieces.slice(start, end).join("")))) end -= 2;
    ids.push(pieces.slice(start, end).join(""));
    start = end + 1;
  }
  return ids.filter(Boolean);
}

// Whole cells that are in the typed list. Only if there are none, cells that have the text as a part.
function textFilter(table, columns, typed) {
  const indexes = columns.map((column) => rowsByText(table, column));
  const isKnown = (text) => indexes.some((index) => index.has(text));
  const listed = isKnown(folded(typed)) ? [typed] : splitList(typed, isKnown);
  const absent = listed.filter((text) => !isKnown(folded(text)));
  let wanted = listed.map(folded);
  let note = absent.length ? `Not in this table: ${absent.slice(0, 10).join(", ")}${absent[10] ? " and more" : ""}.` : "";
  if (absent.length === listed.length && !idsByName.has(typed.trim()) && !fullNames.has(typed.trim())) {
    wanted = indexes.flatMap((index) => [...index.keys()].filter((text) => text.includes(folded(typed))));
    note = wanted.length ? `Nothing is called exactly “${typed}”, so these have it as a part.` : note;
  }
  const rows = new Set(indexes.flatMap((index) => wanted.flatMap((text) => index.get(text) ?? [])));
  return { test: (row) => rows.has(row), note };
}
