// One picture of a network: its layout, its marks, and labels that cover no other label.

const NETWORK_HEIGHT = 540;
const LINE_HEIGHT = 14;
const DASH = "5 4";

// Places within the frame. The `centre` has its partners around it in a spiral, the strongest nearest.
function layOut(nodes, edges, centre, width) {
  if (centre) {
    nodes.filter((node) => node !== centre).forEach((node, rank) => {
      const [radius, angle] = [Math.sqrt(rank + 3), rank * 2.39996];
      Object.assign(node, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
    });
    Object.assign(centre, { x: 0, y: 0 });
  } else {
    d3.forceSimulation(nodes).stop()
      .force("link", d3.forceLink(edges).distance(45))
      .force("charge", d3.forceManyBody().strength(-110))
      .force("collide", d3.forceCollide(17))
      .force("x", d3.forceX().strength(0.09))
      .force("y", d3.forceY().strength(0.12))
      .tick(nodes.length > 200 ? 120 : 300);
  }
  for (const [axis, size, margin] of [["x", width, Math.min(70, width / 9)], ["y", NETWORK_HEIGHT, 35]]) {
    const reach = Math.min(size / 2 - margin, 55 * Math.sqrt(nodes.length) * (size / NETWORK_HEIGHT));
    const scale = d3.scaleLinear(d3.extent(nodes, (node) => node[axis]), [size / 2 - reach, size / 2 + reach]);
    nodes.forEach((node) => { node[axis] = scale(node[axis]); });
  }
}

// Give each node in turn a free place for its label, if there is one. Returns how many in view have none.
function placeLabels(nodes, width) {
  const overlaps = (a) => (b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
  const inView = nodes.filter(({ at: [x, y] }) => x > 0 && x < width && y > 0 && y < NETWORK_HEIGHT);
  const marks = inView.map(({ at: [x, y], radius }) => [x - radius, y - radius, x + radius, y + radius]);
  const taken = [];
  nodes.forEach((node) => { node.box = undefined; });
  for (const node of inView) {
    const [[x, y], gap, w, h] = [node.at, node.radius + 2, widthOf(node.short) * (node.chosen ? 1.15 : 1) + 2, LINE_HEIGHT];
    const lefts = [x + gap, x - gap - w, x - w / 2, x - w + gap, x - gap];
    const corners = [[lefts[0], y - h / 2], [lefts[1], y - h / 2], ...d3.cross([2, 3, 4, 0, 1], [y - gap - h, y + gap], (i, top) => [lefts[i], top])];
    const free = corners.map(([left, top]) => [left, top, left + w, top + h]).filter((box) => (
      box[0] >= 0 && box[2] <= width && box[1] >= 0 && box[3] <= NETWORK_HEIGHT && !taken.some(overlaps(box))
    ));
    node.box = free.find((box) => !marks.some(overlaps(box)));
    if (node.box) taken.push(node.box);
  }
  return inView.length - taken.length;
}

// `edges` join `source` and `target` among the `nodes`. `moved` hears how many labels are left out at each zoom.
function networkPicture({ nodes, edges, key, width, onNode, onEdge, moved }) {
  layOut(nodes, edges, nodes.find(({ chosen }) => chosen), width);
  const svg = picture(width, "The network").attr("role", "group");
  const frame = svg.append("svg").attr("role", "none").attr("width", width).attr("height", NETWORK_HEIGHT);
  frame.append("rect").attr("width", width).attr("height", NETWORK_HEIGHT).attr("fill", "white");
  const lines = frame.append("g").selectAll().data(edges).join("g").attr("class", "edge").on("click", (_, edge) => onEdge(edge));
  lines.append("line").attr("stroke", "white").attr("stroke-opacity", 0).attr("stroke-width", 9);
  lines.append("line").attr("class", "drawn").attr("stroke", ({ colour }) => colour).attr("stroke-width", (edge) => edge.width)
    .attr("stroke-dasharray", ({ dashed }) => (dashed ? DASH : null));
  lines.append("title").text(({ source, target }) => `${nameOf(source.id)} – ${nameOf(target.id)}`);
  const dots = frame.append("g").selectAll().data(nodes).join("circle").attr("class", "node").attr("r", ({ radius }) => radius)
    .attr("fill", ({ colour }) => colour).attr("stroke", INK).attr("stroke-width", ({ chosen }) => (chosen ? 3 : 1))
    .attr("tabindex", 0).attr("role", "button").attr("aria-label", ({ id }) => nameOf(id))
    .on("click", (_, node) => onNode(node)).on("keydown", (event, node) => event.key === "Enter" && onNode(node));
  dots.append("title").text(({ id }) => nameOf(id));
  const labels = frame.append("g").attr("stroke", "white").attr("stroke-width", 3).attr("paint-order", "stroke")
    .selectAll().data(nodes).join("text").attr("class", "label").attr("font-weight", ({ chosen }) => (chosen ? "bold" : null))
    .text(({ short }) => short).on("click", (_, node) => onNode(node));

  const place = ({ transform }) => {
    nodes.forEach((node) => { node.at = transform.apply([node.x, node.y]); });
    moved(placeLabels(nodes, width));
    for (const [name, end, axis] of [["x1", "source", 0], ["y1", "source", 1], ["x2", "target", 0], ["y2", "target", 1]]) {
      lines.selectAll("line").attr(name, (edge) => edge[end].at[axis]);
    }
    dots.attr("cx", ({ at }) => at[0]).attr("cy", ({ at }) => at[1]);
    labels.attr("display", ({ box }) => (box ? null : "none")).attr("x", ({ box }) => box?.[0]).attr("y", ({ box }) => box && box[3] - 3);
  };
  // The wheel and one finger scroll the page.
  const zoom = d3.zoom().scaleExtent([0.5, 20]).extent([[0, 0], [width, NETWORK_HEIGHT]]).on("zoom", place)
    .filter((event) => (event.type === "wheel" ? event.ctrlKey : event.touches ? event.touches.length > 1 : !event.button));
  svg.call(zoom).style("touch-action", "pan-y");
  place({ transform: d3.zoomIdentity });
  return { svg: finish(svg, key, NETWORK_HEIGHT), zoomBy: (factor) => svg.call(zoom.scaleBy, factor) };
}
