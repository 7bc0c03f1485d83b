// The page's data, the names of its features, and the reader's place, which Back and Forward restore.
// The scripts of this folder share one module. Users' text is only ever set as text.

const packed = Uint8Array.from(atob(document.getElementById("data").textContent), (byte) => byte.charCodeAt(0));
const data = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

const fullNames = new Map(data.features.map(([id, full]) => [id, full ?? id]));
const shortNames = new Map(data.features.map(([id, , short]) => [id, short ?? id]));
const idsByName = new Map(data.features.map(([id, full]) => [full ?? id, id]));
const nameOf = (id) => fullNames.get(id) ?? id;
const count = (number, noun = "") => `${number.toLocaleString("en")} ${noun}${noun && number !== 1 ? "s" : ""}`.trim();

// What the spellings of one name have in common.
const folded = (text) => String(text).toLowerCase().replace(/[\s_]+/g, " ").trim();

// The features that have this id or name. If none has, those that have it as a part.
function findFeatures(text, among = [...fullNames.keys()]) {
  const wanted = folded(text);
  const tests = [(each) => each === text, (each) => folded(each) === wanted, (each) => folded(each).includes(wanted)];
  for (const test of tests) {
    const found = among.filter((id) => test(id) || test(nameOf(id)));
    if (found.length) return found;
  }
  return [];
}

function element(tag, content = [], properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

function button(text, onclick, className = "") {
  return element("button", text, { type: "button", onclick, className });
}

// Enter counts even if the text has not changed.
function onEntered(box, action) {
  box.onchange = () => action(box.value.trim());
  box.onkeyup = ({ key }) => key === "Enter" && box.onchange();
}

let state = history.state ?? { detail: null, views: {} };
const renderers = [];

function go(change) {
  if (JSON.stringify(state) === JSON.stringify({ ...state, ...change })) return;
  state = { ...state, ...change };
  history.pushState(state, "");
  renderers.forEach((render) => render());
}

history.replaceState(state, "");
addEventListener("popstate", (event) => {
  // A link to a section makes an entry that has no state yet.
  state = event.state ?? state;
  history.replaceState(state, "");
  renderers.forEach((render) => render());
});

const link = (text, detail) => button(text, () => go({ detail }), "link");
const featureLink = (id) => link(nameOf(id), { feature: id });
