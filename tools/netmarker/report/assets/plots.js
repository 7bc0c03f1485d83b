// The samples behind a feature or a pair. Each picture holds its own key, so that it can be saved as it stands.

const INK = "#1f2933";
const FONT = "12px Arial, Helvetica, sans-serif";
const PLOT = { width: 420, height: 300, left: 54, bottom: 42 };
const GRID = 60;
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });
const widthOf = (text) => ruler.measureText(text).width;
const samples = data.values;
const valueRows = new Map((samples?.features ?? []).map((id, row) => [id, row]));

function picture(width, label) {
  const svg = d3.create("svg").attr("width", width).attr("aria-label", label).attr("fill", INK).style("font", FONT);
  svg.append("rect").attr("width", "100%").attr("height", "100%").attr("fill", "white");
  return svg;
}

// Add entries of [colour, text, dash] below `top`, and give the picture its height. Without a dash the mark is a dot.
function finish(svg, entries, top) {
  const width = Number(svg.attr("width"));
  let [x, y] = [8, top + 14];
  for (const [colour, text, dash] of entries) {
    if (x > 8 && x + widthOf(text) + 26 > width) [x, y] = [8, y + 18];
    const entry = svg.append("g").attr("class", "key").attr("transform", `translate(${x},${y})`);
    if (dash === undefined) entry.append("circle").attr("cx", 12).attr("r", 5).attr("fill", colour).attr("stroke", INK);
    else entry.append("line").attr("x2", 19).attr("stroke", colour).attr("stroke-width", 2.5).attr("stroke-dasharray", dash);
    entry.append("text").attr("x", 23).attr("dy", "0.35em").text(text);
    x += widthOf(text) + 38;
  }
  return svg.attr("height", y + 14).attr("viewBox", [0, 0, width, y + 14]).node();
}

function valuesOf(id) {
  const [low, step, steps] = samples.rows[valueRows.get(id)];
  return steps.map((each) => (each === null ? NaN : low + step * each));
}

function scaleOf(values, range, margin = 0) {
  const [low, high] = d3.extent(values);
  const room = Math.max(margin, (high - low) * 0.04) || 1;
  return d3.scaleLinear([low - room, high + room], range);
}

const ACROSS = [PLOT.left, PLOT.width - 10];
const UP = [PLOT.height - PLOT.bottom, 8];

function axes(xAxis, xLabel, y, yLabel) {
  const svg = picture(PLOT.width, `${yLabel} against ${xLabel}`).attr("role", "img");
  svg.append("g").attr("transform", `translate(0,${UP[0]})`).call(xAxis.tickSizeOuter(0)).attr("font-size", 11);
  svg.append("g").attr("transform", `translate(${ACROSS[0]},0)`).call(d3.axisLeft(y).ticks(5).tickSizeOuter(0)).attr("font-size", 11);
  svg.append("text").attr("x", d3.mean(ACROSS)).attr("y", PLOT.height - 6).attr("text-anchor", "middle").text(xLabel);
  svg.append("text").attr("transform", `translate(12,${d3.mean(UP)}) rotate(-90)`).attr("text-anchor", "middle").text(yLabel);
  return svg;
}

// Each group's points, without those that lack a value.
function byGroup(xs, ys) {
  const points = d3.zip(xs, ys, samples.group).filter((point) => point.every(Number.isFinite));
  return samples.groups.map(([name, colour], index) => (
    { name, colour, index, points: points.filter(([, , group]) => group === index) }
  ));
}

function withDots(svg, groups, x, y) {
  for (const { colour, points } of groups) {
    svg.append("g").attr("class", "samples").attr("fill", colour).attr("fill-opacity", 0.6).selectAll().data(points)
      .join("circle").attr("cx", ([each]) => x(each)).attr("cy", ([, each]) => y(each)).attr("r", 2.6);
  }
  return finish(svg, groups.map(({ name, colour, points }) => [colour, `${name} (${count(points.length)})`]), PLOT.height);
}

const trace = (svg, path, colour) => svg.append("path").attr("d", path).attr("fill", "none").attr("stroke", colour).attr("stroke-width", 1.8);

function fittedLine(svg, points, colour, x, y) {
  const [meanX, meanY] = [0, 1].map((axis) => d3.mean(points, (point) => point[axis]));
  const slope = d3.sum(points, ([a, b]) => (a - meanX) * (b - meanY)) / d3.sum(points, ([a]) => (a - meanX) ** 2);
  const ends = d3.extent(points, ([a]) => a).map((end) => [x(end), y(meanY + slope * (end - meanX))]);
  if (points.length > 2 && Number.isFinite(slope)) trace(svg, d3.line()(ends), colour).attr("class", "fit");
}

// The contours that enclose 50% and 85% of a product Gaussian kernel density.
function contours(svg, points, colour, widths, x, y) {
  const kernels = [x, y].map((scale, axis) => d3.range(GRID).map((cell) => {
    const place = d3.interpolate(...scale.domain())((cell + 0.5) / GRID);
    return points.map((point) => Math.exp(-0.5 * ((place - point[axis]) / widths[axis]) ** 2));
  }));
  const density = kernels[1].flatMap((up) => kernels[0].map((across) => d3.sum(across, (each, at) => each * up[at])));
  const falling = d3.sort(density, d3.descending);
  const mass = d3.cumsum(falling);
  const levels = [0.5, 0.85].map((share) => falling[d3.bisect(mass, share * mass.at(-1))]);
  const [across, up] = [x, y].map((scale) => d3.scaleLinear([0, GRID], scale.range()));
  for (const { coordinates } of d3.contours().size([GRID, GRID]).thresholds(levels)(density)) {
    const path = coordinates.flat().map(d3.line(([a]) => across(a), ([, b]) => up(b))).join("");
    trace(svg, path, colour).attr("class", "density");
  }
}

function pairPlot(pair, asDensities) {
  const values = pair.map(valuesOf);
  const widths = pair.map((id) => (asDensities ? samples.widths[valueRows.get(id)] : [0]));
  const [x, y] = [ACROSS, UP].map((range, axis) => scaleOf(values[axis], range, 2 * d3.max(widths[axis])));
  const svg = axes(d3.axisBottom(x).ticks(5), shortNames.get(pair[0]), y, shortNames.get(pair[1]));
  const groups = byGroup(...values);
  for (const { points, colour, index } of groups) {
    const own = widths.map((each) => each[index]);
    if (own.every(Boolean) && points.length > 2) contours(svg, points, colour, own, x, y);
    else fittedLine(svg, points, colour, x, y);
  }
  return withDots(svg, groups, x, y);
}

function featurePlot(id) {
  const values = valuesOf(id);
  const y = scaleOf(values, UP);
  if (samples.exposure) {
    const [label, exposure] = samples.exposure;
    const x = scaleOf(exposure, ACROSS);
    const svg = axes(d3.axisBottom(x).ticks(5), label, y, shortNames.get(id));
    const groups = byGroup(exposure, values);
    fittedLine(svg, groups.flatMap(({ points }) => points), INK, x, y);
    return withDots(svg, groups, x, y);
  }
  const x = d3.scaleLinear([-0.6, samples.groups.length - 0.4], ACROSS);
  const fits = samples.groups.every(([name]) => widthOf(name) < x(1) - x(0));
  const ticks = d3.axisBottom(x).tickValues(fits ? d3.range(samples.groups.length) : []);
  const svg = axes(ticks.tickFormat((place) => samples.groups[place][0]), "Group", y, shortNames.get(id));
  const groups = byGroup(samples.group.map((group, row) => group + (((row * 0.618) % 1) - 0.5) / 2), values);
  for (const { points, index } of groups.filter((group) => group.points.length)) {
    const middle = y(d3.median(points, ([, value]) => value));
    trace(svg, d3.line()([[x(index - 0.35), middle], [x(index + 0.35), middle]]), INK);
  }
  return withDots(svg, groups, x, y);
}
