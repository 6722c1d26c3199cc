"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const sides = data.sides && atob(data.sides);
const svg = document.querySelector("main svg");
const view = svg.viewBox.baseVal;
const whole = { x: view.x, y: view.y, width: view.width, height: view.height };
const scale = whole.width / data.width;
const labels = data.taxa.map((_, taxon) => byId(`taxon-${taxon + 1}`));
const REACH = 8; // pixels from an edge that count as pointing at it

function overlay(id) {
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.id = id;
  path.setAttribute("transform", `scale(${scale})`);
  return svg.appendChild(path);
}
const lit = overlay("lit");
const rings = overlay("rings");

// Panning and zooming

const pointOf = (event) =>
  new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
const centre = () => ({ x: view.x + view.width / 2, y: view.y + view.height / 2 });

function zoom(factor, fixed) {
  const width = Math.min(Math.max(view.width / factor, whole.width / 2000), whole.width * 4);
  const ratio = width / view.width;
  view.x = fixed.x + (view.x - fixed.x) * ratio;
  view.y = fixed.y + (view.y - fixed.y) * ratio;
  view.width *= ratio;
  view.height *= ratio;
}

byId("in").onclick = () => zoom(1.5, centre());
byId("out").onclick = () => zoom(1 / 1.5, centre());
byId("fit").onclick = () => Object.assign(view, whole);
svg.onwheel = (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), pointOf(event));
};

let grabbed = null;
svg.onpointerdown = (event) => {
  grabbed = { point: pointOf(event), x: event.clientX, y: event.clientY };
  svg.setPointerCapture(event.pointerId);
};
svg.onpointermove = (event) => {
  const point = pointOf(event);
  if (grabbed) {
    view.x -= point.x - grabbed.point.x;
    view.y -= point.y - grabbed.point.y;
  } else if (!byId("details").classList.contains("pinned")) {
    byId("details").classList.toggle("left", event.clientX > innerWidth / 2);
    light(ownerAt(point));
  }
};
svg.onpointerup = (event) => {
  if (grabbed && Math.hypot(event.clientX - grabbed.x, event.clientY - grabbed.y) < 4) {
    const owner = ownerAt(pointOf(event));
    byId("details").classList.toggle("pinned", owner >= 0);
    light(owner);
  }
  grabbed = null;
};

// Lighting a split, or one edge of a network that has no splits

function ownerAt(point) {
  const x = point.x / scale, y = point.y / scale, ends = data.segments;
  let nearest = -1, least = (REACH / svg.getScreenCTM().a / scale) ** 2;
  data.owners.forEach((owner, segment) => {
    const at = 4 * segment;
    const dx = ends[at + 2] - ends[at], dy = ends[at + 3] - ends[at + 1];
    const px = x - ends[at], py = y - ends[at + 1];
    const along = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy || 1), 0), 1);
    const square = (px - along * dx) ** 2 + (py - along * dy) ** 2;
    if (owner >= 0 && square < least) [nearest, least] = [owner, square];
  });
  return nearest;
}

function smallerSide(split) {
  const start = split * Math.ceil(data.taxa.length / 8), parts = [[], []];
  data.taxa.forEach((_, taxon) => {
    parts[(sides.charCodeAt(start + (taxon >> 3)) >> (7 - (taxon & 7))) & 1].push(taxon);
  });
  return parts[1].length <= parts[0].length ? parts[1] : parts[0];
}

function mark(name, taxa) {
  const chosen = new Set(taxa);
  labels.forEach((label, taxon) => label?.classList.toggle(name, chosen.has(taxon)));
}

let current = -1;
function light(owner) {
  if (owner === current) return;
  current = owner;
  const members = sides && owner >= 0 ? smallerSide(owner) : [];
  const pieces = [];
  data.owners.forEach((other, at) => {
    if (owner >= 0 && other === owner) pieces.push(`M${data.segments.slice(4 * at, 4 * at + 4)}`);
  });
  lit.setAttribute("d", pieces.join(""));
  mark("member", members);
  byId("details").hidden = owner < 0;
  if (owner < 0) return;
  const lines = [
    `${sides ? "Split" : "Edge"} ${owner + 1}`,
    `Weight ${Number(data.weights[owner].toPrecision(5))}`,
    data.support && `Support ${Number((100 * data.support[owner]).toFixed(1))}%`,
    sides && `${members.length} of ${data.taxa.length} taxa: ` +
      members.map((taxon) => data.taxa[taxon]).join(", "),
  ];
  const rows = lines.filter(Boolean).map((textContent) =>
    Object.assign(document.createElement("div"), { textContent }));
  byId("details").replaceChildren(...rows);
}

// Searching, whatever the case, accents, character width or underscores

const folded = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replaceAll("_", " ").toLowerCase();
const names = data.taxa.map((name, taxon) => folded(`${name}\n${labels[taxon]?.textContent ?? ""}`));
let found = [], visited = 0;

byId("search").oninput = (event) => {
  const query = folded(event.target.value).trim();
  found = query ? [...names.keys()].filter((t) => data.places[t] && names[t].includes(query)) : [];
  visited = 0;
  mark("found", found);
  rings.setAttribute("d", found.map((taxon) => `M${data.places[taxon]}h0`).join(""));
  byId("count").textContent =
    query && (found.length ? `${found.length} found; Enter goes to the next` : "None found");
};
byId("search").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing || !found.length) return;
  const [x, y] = data.places[found[visited++ % found.length]];
  zoom(Math.max(1, 2 / svg.getScreenCTM().a / scale), centre());
  view.x = x * scale - view.width / 2;
  view.y = y * scale - view.height / 2;
};
