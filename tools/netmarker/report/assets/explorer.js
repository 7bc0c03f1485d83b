// The network to explore. Nodes go by number, so that no id is ever read as a selector.
"use strict";

const NODES_AT_FIRST = 40;
const MOST_EDGES_DRAWN = 600;
const MOST_NEIGHBOURS_DRAWN = 60;

const NETWORK_STYLE = [
  {
    selector: "node",
    style: {
      // A long name may wrap after an underscore.
      label: (node) => node.data("short").replace(/_(?!_)/g, "_\u200b"),
      width: "data(diameter)",
      height: "data(diameter)",
      "background-color": "data(colour)",
      "border-width": 1,
      "border-color": "#1f2933",
      "font-size": 14,
      "min-zoomed-font-size": 4,
      "text-wrap": "wrap",
      "text-max-width": 110,
      "text-outline-color": "white",
      "text-outline-width": 2,
    },
  },
  { selector: "node.chosen", style: { "border-width": 3, "font-weight": "bold" } },
  { selector: "edge", style: { width: "data(width)", "line-color": "data(colour)" } },
];

for (const explorer of document.querySelectorAll(".explorer")) {
  const data = JSON.parse(explorer.querySelector("script").textContent);
  const [search, levels, slider, threshold, status, neighbours, canvas] = [
    "[type=search]", "select", "[type=range]", "output", ".status", ".neighbours", ".canvas",
  ].map((selector) => explorer.querySelector(selector));
  // Strongest first.
  const edges = data.edges.map(([a, b, strength, level, colour, ...details]) => (
    { a, b, strength, level, colour: data.colours[colour], details }
  ));
  const count = (number) => number.toLocaleString("en");
  let passing = [];
  let stops = [];
  let chosen = null;

  explorer.hidden = false;
  const graph = cytoscape({
    container: canvas,
    style: NETWORK_STYLE,
    maxZoom: 4,
    minZoom: 0.05,
    userZoomingEnabled: false,
    boxSelectionEnabled: false,
  });
  explorer.graph = graph;

  const draw = (drawn, layout) => {
    const ends = new Set([...(chosen === null ? [] : [chosen]), ...drawn.flatMap(({ a, b }) => [a, b])]);
    graph.elements().remove();
    graph.add([...ends].map((index) => ({
      data: { ...data.nodes[index], id: `n${index}`, index, diameter: 10 + 26 * data.nodes[index].size },
      classes: index === chosen ? "chosen" : "",
    })));
    graph.add(drawn.map(({ a, b, strength, colour }) => ({
      data: { source: `n${a}`, target: `n${b}`, colour, width: 1 + (4 * strength) / (edges[0].strength || 1) },
    })));
    graph.layout({ name: "circle" }).run();
    graph.layout({ animate: false, ...layout }).run();
    // Layouts come out square. Labels need the width.
    const { w, h } = graph.nodes().boundingBox({ includeLabels: false });
    const stretch = Math.min(2.5, Math.max(1, (0.85 * graph.width() * h) / (graph.height() * w) || 1));
    graph.nodes().positions((node) => ({ x: node.position("x") * stretch, y: node.position("y") }));
    graph.fit(undefined, 20);
    if (graph.zoom() > 1.2) {
      graph.zoom(1.2);
      graph.center();
    }
  };

  const showNetwork = () => {
    const drawn = passing.filter((edge) => edge.strength >= stops[slider.value]).slice(0, MOST_EDGES_DRAWN);
    draw(drawn, { name: "cose", numIter: drawn.length > 200 ? 150 : 600, componentSpacing: 70, idealEdgeLength: 60 });
    neighbours.replaceChildren();
    status.textContent = `Showing ${count(drawn.length)} of ${count(passing.length)} edges.`
      + " Click a node for its neighbours. Drag to pan; after a click, scroll to zoom.";
  };

  const showNeighbours = () => {
    const own = passing.filter(({ a, b }) => a === chosen || b === chosen);
    draw(own.slice(0, MOST_NEIGHBOURS_DRAWN), {
      name: "concentric",
      concentric: (node) => Number(node.hasClass("chosen")),
      levelWidth: () => 1,
      nodeDimensionsIncludeLabels: true,
    });
    const node = data.nodes[chosen];
    status.textContent = `${node.name}: ${node.about} Neighbours here, of any strength: ${count(own.length)}.`;
    const rows = own.map(({ a, b, details }) => {
      const other = a === chosen ? b : a;
      const button = element("button", data.nodes[other].name);
      button.addEventListener("click", () => show(other));
      return element("tr", [element("td", button, "text"), ...details.map((text) => element("td", text, "number"))]);
    });
    const headings = [element("th", "Neighbour"), ...data.details.map((text) => element("th", text, "number"))];
    const table = element("table", [element("thead", element("tr", headings)), element("tbody", rows)]);
    neighbours.replaceChildren(own.length ? table : "");
  };

  const show = (index) => {
    chosen = index;
    search.value = index === null ? "" : data.nodes[index].name;
    threshold.value = stops[slider.value] ?? "–";
    (index === null ? showNetwork : showNeighbours)();
    if (data.left_out) {
      status.append(` The ${count(data.left_out)} edges with least evidence are not on this page.`);
    }
  };

  const chooseLevel = () => {
    passing = edges.filter((edge) => edge.level >= levels.selectedIndex);
    stops = [...new Set(passing.slice(0, MOST_EDGES_DRAWN).map((edge) => edge.strength))].reverse();
    slider.max = Math.max(0, stops.length - 1);
    const seen = new Set();
    const last = passing.find(({ a, b }) => seen.add(a).add(b).size >= NODES_AT_FIRST);
    slider.value = last ? stops.indexOf(last.strength) : 0;
    show(chosen);
  };

  const find = () => {
    const wanted = search.value.trim().toLowerCase();
    const spellings = data.nodes.map(({ name, id }) => [name.toLowerCase(), id.toLowerCase()]);
    const found = [
      data.nodes.findIndex(({ name, id }) => name === search.value || id === search.value),
      spellings.findIndex((texts) => texts.includes(wanted)),
      spellings.findIndex((texts) => texts.some((text) => text.includes(wanted))),
    ].find((index) => index >= 0);
    if (found === undefined) {
      status.textContent = `No feature in this network matches “${search.value}”.`;
    } else {
      show(wanted ? found : null);
    }
  };

  explorer.querySelector("datalist").append(...data.nodes.map(({ name }) => new Option("", name)));
  search.addEventListener("change", find);
  levels.addEventListener("change", chooseLevel);
  slider.addEventListener("input", () => { threshold.value = stops[slider.value] ?? "–"; });
  slider.addEventListener("change", () => show(null));
  explorer.querySelector(".reset").addEventListener("click", () => show(null));
  for (const button of explorer.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => graph.zoom({
      level: graph.zoom() * button.dataset.zoom,
      renderedPosition: { x: graph.width() / 2, y: graph.height() / 2 },
    }));
  }
  // Cytoscape remembers where on the page it stands, and a table above it may have changed height since.
  canvas.addEventListener("pointerdown", () => graph.resize(), true);
  graph.on("tap", "node", (event) => show(event.target.data("index")));
  // The wheel scrolls the page until the reader has taken hold of the network.
  graph.on("tapstart", () => graph.userZoomingEnabled(true));
  canvas.addEventListener("mouseleave", () => graph.userZoomingEnabled(false));
  chooseLevel();
}
