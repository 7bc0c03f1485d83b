// The panel with all that the report knows of one feature, pair or set.

const ROWS_IN_PANEL = 10;
const panel = document.getElementById("details");
const shownTables = tables.filter(({ headings }) => headings.length);
const allSets = tables.find((table) => table.has("members"));
const note = (content) => element("p", content, { className: "muted" });
const figuresOf = (table) => table.headings.filter(([column]) => !ID_OF.has(column) && column !== "set");

function facts(table, rows) {
  return rows.slice(0, 1).flatMap((row) => {
    const entries = figuresOf(table).flatMap(([column, heading]) => (
      [element("dt", heading), element("dd", table.content(column, row))]
    ));
    return [element("h3", table.title), element("dl", entries)];
  });
}

// A few rows of a table, each under the name that `first` gives it, and the way to all of them.
function excerpt(table, rows, title, first, columns, ids) {
  if (!rows.length) return [];
  const headings = columns.map(([column, heading]) => element("th", heading, { className: table.className(column) }));
  const lines = rows.slice(0, ROWS_IN_PANEL).map((row) => (
    table.line(row, [element("td", first(row)), ...columns.map(([column]) => table.cell(column, row))])
  ));
  const grid = element("table", [element("thead", element("tr", [element("td"), ...headings])), element("tbody", lines)]);
  const all = table.reveal ? [button(`Show all ${count(rows.length)} in the table`, () => table.reveal(ids), "link")] : [];
  return [element("h3", title), element("div", grid, { className: "scroll" }), note(all)];
}

const chosenColumns = (table, wanted) => table.headings.filter(([column]) => wanted.test(column));

function plotted(ids, draw, caption) {
  if (!samples) return [note(data.without_values)];
  const absent = ids.filter((id) => !valueRows.has(id));
  if (absent.length) return [note(`This page has no values of ${absent.map(nameOf).join(" or ")}. diffnet-report --draw can plot them.`)];
  const svg = draw();
  return [svg, note([`${caption} ${samples.note} `, pictureButtons(ids.map(nameOf).join("-"), () => serialised(svg))])];
}

function inNetworks(view) {
  const having = explorers.filter((explorer) => explorer.scope(view).length);
  const title = (explorer) => `Show in the ${explorer.name === "pairs" ? "network of pairs" : "network"}`;
  return having.map((explorer) => button(title(explorer), () => explorer.reveal(view)));
}

function partnerBox(id) {
  const answer = element("p", [], { className: "muted", role: "status" });
  const box = element("input", [], { type: "search", autocomplete: "off" });
  onEntered(box, (typed) => {
    const found = typed ? findFeatures(typed) : [];
    const choices = found.slice(0, ROWS_IN_PANEL).flatMap((other) => [" ", link(nameOf(other), { pair: [id, other] })]);
    if (found.length === 1) go({ detail: { pair: [id, found[0]] } });
    else answer.replaceChildren(`${count(found.length, "feature")} match.`, ...choices);
  });
  return valueRows.has(id) ? [element("label", ["Plot against ", box]), answer] : [];
}

function aboutFeature(id) {
  const partners = shownTables.filter((table) => table.has("feature_a")).flatMap((table) => {
    const rows = d3.sort([...table.where("feature_a", id), ...table.where("feature_b", id)]);
    const other = (row) => featureLink(table.at(table.at("feature_a", row) === id ? "feature_b" : "feature_a", row));
    return excerpt(table, rows, table.title, other, chosenColumns(table, /^(change|delta|weight|q_value)$/), [id]);
  });
  const sets = allSets?.rows.filter((row) => allSets.at("members", row).includes(id)) ?? [];
  return [
    element("h2", nameOf(id) === id ? id : [nameOf(id), " ", element("small", id)]),
    ...plotted([id], () => featurePlot(id), samples?.exposure ? "The line is a least-squares fit." : "The bars are medians."),
    ...partnerBox(id),
    note(inNetworks({ feature: id })),
    ...partners,
    ...excerpt(allSets, sets, "Its sets", (row) => allSets.content("set", row), [["size", "Size"], ["q_value", "q"]], [id]),
    ...shownTables.filter((table) => table.has("feature")).flatMap((table) => facts(table, table.where("feature", id))),
  ];
}

function aboutPair({ pair, from, densities = /pair|shape/.test(from) }) {
  const asDensities = Boolean(densities && samples?.widths);
  const caption = asDensities ? "The contours enclose 50% and 85% of each group's density."
    : "The lines are plain least-squares fits, which allow for no other feature.";
  const found = shownTables.filter((table) => table.has("feature_a")).flatMap((table) => {
    const rows = [pair, [...pair].reverse()].flatMap(([a, b]) => table.where("feature_a", a).filter((row) => table.at("feature_b", row) === b));
    return facts(table, rows);
  });
  const other = link(asDensities ? "Show lines" : "Show densities", { pair, densities: !asDensities });
  return [
    element("h2", [featureLink(pair[0]), " and ", featureLink(pair[1])]),
    ...plotted(pair, () => pairPlot(pair, asDensities), caption),
    note(samples?.widths && pair.every((id) => valueRows.has(id)) ? other : []),
    ...(found.length ? found : [note("This pair is in no table of edges.")]),
  ];
}

function aboutSet({ set, kind }) {
  const rowsIn = (table) => table.where("set", set).filter((row) => !kind || (table.at("kind", row) ?? kind) === kind);
  const members = allSets?.at("members", rowsIn(allSets)[0]) ?? [];
  const inside = new Set(members);
  const rewired = shownTables.filter((table) => table.has("feature") && table.has("rewiring")).flatMap((table) => {
    const rows = table.rows.filter((row) => inside.has(table.at("feature", row)));
    const first = (row) => featureLink(table.at("feature", row));
    return excerpt(table, rows, table.title, first, chosenColumns(table, /^(class|z|q_value)$/), members);
  });
  const own = shownTables.filter((table) => table.has("set") && table !== allSets).flatMap((table) => facts(table, rowsIn(table)));
  return [
    element("h2", set),
    note(inNetworks({ set, members: fullNames.has(set) ? [set, ...members] : members })),
    ...(own.length || !allSets ? own : facts(allSets, rowsIn(allSets))),
    ...rewired,
    ...(members.length ? [element("h3", count(members.length, "member"))] : []),
    element("p", members.flatMap((id) => [", ", featureLink(id)]).slice(1), { className: "members" }),
  ];
}

let opener = null;
let described;

// The panel changes the page's width, so it comes before the explorers.
renderers.unshift(() => {
  const { detail } = state;
  if (described === (described = JSON.stringify(detail))) return;
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  else if (!detail) opener.focus({ preventScroll: true });
  panel.hidden = !detail;
  if (!detail) return;
  const content = detail.pair ? aboutPair(detail) : "set" in detail ? aboutSet(detail) : aboutFeature(detail.feature);
  panel.replaceChildren(button("Close", () => go({ detail: null }), "close"), ...content);
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
});
addEventListener("keydown", ({ key }) => key === "Escape" && state.detail && go({ detail: null }));

renderers.forEach((render) => render());
document.documentElement.classList.add("ready");
