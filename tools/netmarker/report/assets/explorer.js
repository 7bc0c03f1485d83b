// A network's explorer. Its controls, its picture and its status all follow from one view in the reader's state.

const NODES_AT_FIRST = 40;
const MOST_EDGES_DRAWN = 600;
const MOST_MATCHES_LISTED = 30;

class Explorer {
  constructor(name, graph) {
    Object.assign(this, { name, graph, root: document.getElementById(`explore-${name}`) });
    for (const part of ["search", "levels", "slider", "threshold", "canvas", "status", "hidden-labels"]) {
      this[part] = this.root.querySelector(`.${part}`);
    }
    this.nodes = new Map(graph.nodes.map(([id, size, colour]) => [id, { id, radius: 5 + 9 * size, colour }]));
    const ids = [...this.nodes.keys()];
    this.edges = d3.zip(...graph.edges).map(([a, b, strength, level, colour]) => (
      { a: ids[a], b: ids[b], strength, level, colour: graph.colours[colour] }
    )).sort((first, second) => second.strength - first.strength);
    this.root.hidden = false;
    this.root.querySelector("datalist").append(...ids.map((id) => new Option("", nameOf(id))));
    onEntered(this.search, (query) => this.find(query));
    this.levels.onchange = () => this.change({ ...this.view, level: this.levels.selectedIndex, least: undefined });
    this.slider.oninput = () => { this.threshold.value = this.stops[this.slider.value]; };
    this.slider.onchange = () => this.change({ ...this.view, least: this.stops[this.slider.value] });
    this.root.querySelector(".reset").onclick = () => this.change({ level: this.view.level }, { detail: null });
    for (const each of this.root.querySelectorAll("[data-zoom]")) each.onclick = () => this.shown?.zoomBy(each.dataset.zoom);
    this.saving = pictureButtons(`${name}-view`, () => serialised(this.shown.svg));
    this.root.querySelector(".controls").append(this.saving);
    renderers.push(() => this.render());
    new ResizeObserver(() => requestAnimationFrame(() => this.render())).observe(this.root.querySelector(".controls"));
  }

  // A level of evidence, a least strength, and at most one of: a `feature`, a `set` with its `members`, a `query`.
  get view() {
    return state.views[this.name] ?? { level: this.graph.usual };
  }

  change(view, more = {}) {
    go({ views: { ...state.views, [this.name]: view }, ...more });
  }

  choose(feature) {
    this.change({ level: this.view.level, feature }, { detail: { feature } });
  }

  find(query) {
    const found = query ? findFeatures(query, [...this.nodes.keys()]) : [];
    if (found.length === 1) this.choose(found[0]);
    else this.change({ level: this.view.level, query }, { detail: null });
  }

  // The edges of the chosen feature or set, at any level.
  scope({ feature, members }) {
    const inside = new Set(members);
    if (members) return this.edges.filter(({ a, b }) => inside.has(a) && inside.has(b));
    return feature === undefined ? this.edges : this.edges.filter(({ a, b }) => a === feature || b === feature);
  }

  // Show a feature or set at the strictest level, up to the present one, at which it has an edge.
  reveal(view) {
    this.change({ ...view, level: Math.min(this.view.level, d3.max(this.scope(view), ({ level }) => level) ?? 0) });
    this.root.scrollIntoView();
  }

  render() {
    const { view, graph } = this;
    const width = this.canvas.clientWidth;
    if (!width || this.rendered === (this.rendered = JSON.stringify([view, width]))) return;
    const subject = view.set ?? (view.feature === undefined ? undefined : nameOf(view.feature));
    const scope = view.query ? [] : this.scope(view);
    const passing = scope.filter(({ level }) => level >= view.level);
    const seen = new Set();
    const last = subject === undefined && passing.find(({ a, b }) => seen.add(a).add(b).size >= NODES_AT_FIRST);
    const whole = view.level > 1 && passing.length <= 100;
    const least = view.least ?? (last && !whole ? last.strength : 0);
    const strong = passing.filter(({ strength }) => strength >= least);
    const drawn = strong.slice(0, MOST_EDGES_DRAWN);

    this.search.value = view.query ?? (view.set ? "" : subject ?? "");
    this.levels.selectedIndex = view.level;
    this.stops = [...new Set(passing.slice(0, MOST_EDGES_DRAWN).map(({ strength }) => strength))].reverse();
    Object.assign(this.slider, { max: Math.max(0, this.stops.length - 1), disabled: this.stops.length < 2 });
    this.slider.value = Math.max(0, this.stops.indexOf(least));
    this.threshold.value = this.stops[this.slider.value] ?? "–";
    this.saving.hidden = !drawn.length;
    this["hidden-labels"].textContent = "";

    const level = `“${graph.levels[view.level]}”`;
    const whose = subject === undefined ? "" : ` ${view.set ? "within" : "of"} ${subject}`;
    const cut = drawn.length < strong.length ? ` At most ${MOST_EDGES_DRAWN} are drawn, the strongest.`
      : drawn.length < passing.length ? " Move the slider to the left for the weaker ones." : "";
    const status = `Showing ${count(drawn.length)} of ${count(passing.length, "edge")}${whose} under ${level}.${cut}`;
    this.status.textContent = view.query ? "" : status;
    const hadFocus = this.canvas.contains(document.activeElement);
    this.shown = drawn.length ? this.draw(drawn, width) : null;
    const others = scope.length ? ` There are ${count(scope.length)} under “${graph.levels[0]}”.` : "";
    const empty = view.query ? this.matches(view.query) : `There is no edge${whose} under ${level}.${others}`;
    this.canvas.replaceChildren(this.shown?.svg ?? element("p", empty, { className: "empty", role: "status" }));
    if (hadFocus) (this.canvas.querySelector(".node") ?? this.search).focus({ preventScroll: true });
  }

  matches(query) {
    const found = findFeatures(query, [...this.nodes.keys()]);
    const listed = found.slice(0, MOST_MATCHES_LISTED);
    if (!found.length) return `No feature in this network matches “${query}”.`;
    const more = found.length > listed.length ? ` These are the first ${listed.length}.` : "";
    const choices = listed.flatMap((id) => [" ", button(nameOf(id), () => this.choose(id))]);
    return [`${count(found.length, "feature")} match “${query}”.${more} Choose one:`, element("br"), ...choices];
  }

  draw(drawn, width) {
    const { graph, view } = this;
    const ends = new Set([...(view.feature === undefined ? [] : [view.feature]), ...drawn.flatMap(({ a, b }) => [a, b])]);
    const nodes = new Map([...ends].map((id) => [id, { ...this.nodes.get(id), short: shortNames.get(id), chosen: id === view.feature }]));
    const edges = drawn.map((edge) => ({
      ...edge,
      source: nodes.get(edge.a),
      target: nodes.get(edge.b),
      width: 1 + (3.5 * edge.strength) / (this.edges[0].strength || 1),
      dashed: edge.level < graph.solid_from,
    }));
    const used = (marks) => ([colour]) => marks.some((mark) => mark.colour === colour);
    const strokes = graph.stroke_key.filter(([, dashed]) => edges.some((edge) => edge.dashed === dashed));
    return networkPicture({
      nodes: [...nodes.values()],
      edges,
      width,
      key: [
        ...graph.node_key.filter(used([...nodes.values()])),
        ...graph.edge_key.filter(used(edges)).map((entry) => [...entry, null]),
        ...strokes.map(([text, dashed]) => ["#8b949e", text, dashed ? DASH : null]),
      ],
      onNode: ({ id }) => this.choose(id),
      onEdge: ({ a, b }) => go({ detail: { pair: [a, b], from: this.name } }),
      moved: (hidden) => {
        this["hidden-labels"].textContent = hidden ? `There is no room for ${count(hidden, "name")}: zoom in.` : "";
      },
    });
  }
}

const explorers = data.explorers.map(([name, graph]) => new Explorer(name, graph));
