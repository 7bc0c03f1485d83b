// Pictures and tables as files.

const PNG_DPI = 300;

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", [], { href, download: name.replace(/[^\p{L}\p{N}.-]+/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function asPng(svg) {
  const image = element("img", [], { src: URL.createObjectURL(svg) });
  await image.decode();
  const [width, height] = [image.width, image.height].map((size) => Math.round((size * PNG_DPI) / 96));
  const canvas = element("canvas", [], { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// `source` gives the picture's SVG, as text or bytes.
function pictureButtons(name, source) {
  const svg = () => new Blob([source()], { type: "image/svg+xml" });
  const buttons = [
    button("Save SVG", () => save(`${name}.svg`, svg())),
    button("Save PNG", async () => save(`${name}.png`, await asPng(svg()))),
  ];
  return element("span", buttons, { className: "saving" });
}

const serialised = (svg) => new XMLSerializer().serializeToString(svg);

// A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
function savedCell(value) {
  if (typeof value === "string") return /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return Array.isArray(value) ? JSON.stringify(value) : String(value ?? "NA");
}

function saveRows(table, rows) {
  const columns = [...table.columns.values()];
  const lines = [[...table.columns.keys()], ...rows.map((row) => columns.map((cells) => cells[row]))];
  save(`${table.name}.tsv`, new Blob([d3.tsvFormatRows(lines.map((line) => line.map(savedCell))), "\n"]));
}

const largeFigures = new Map(data.figures);
for (const figure of document.querySelectorAll("figure")) {
  const [image, large] = [figure.querySelector("img"), largeFigures.get(figure.dataset.name)];
  const bytes = () => large ?? Uint8Array.from(atob(image.src.split(",")[1]), (each) => each.charCodeAt(0));
  if (large) image.src = URL.createObjectURL(new Blob([large], { type: "image/svg+xml" }));
  figure.querySelector("figcaption").append(" ", pictureButtons(figure.dataset.name, bytes));
}
