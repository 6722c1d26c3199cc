// What the pointer, the keys, the search box and the sliders do.
const REACH = 8; // pixels from a line or dot that count as pointing at it
const NEIGHBOURS = 3;
const short = (number) => Number(number.toPrecision(5));
const namesOf = (some) => some.map((taxon) => taxa[taxon].name).join(", ");

// The facts. A thing is { taxon }, { note } or { owner }; an owner is a split, or an edge without one.

function splitFacts(owner) {
  if (!splits) return [`Edge ${owner + 1}`, `Weight ${short(data.edgeWeights[owner])}`];
  const side = smallerSide(owner),
    support = splits.support?.[owner];
  return [
    `Split ${owner + 1}`,
    `Weight ${short(splits.weights[owner])}`,
    splits.support &&
      (support === null ? "Support missing" : `Support ${Math.floor(10 * support + 1e-3) / 10}%`),
    `${side.length} of ${taxa.length} taxa: ${namesOf(side)}`,
  ];
}

function taxonFacts(taxon) {
  const { name, vertex, facts } = taxa[taxon];
  const distances = distancesFrom(taxon),
    pendant = pendantLength(taxon);
  const others = placedTaxa.filter(
    (other) => taxa[other].vertex !== vertex && distances[other] < Infinity,
  );
  const nearest = others.sort((a, b) => distances[a] - distances[b]).slice(0, NEIGHBOURS);
  const alike = placedTaxa.filter((other) => other !== taxon && taxa[other].vertex === vertex);
  return [
    name,
    ...facts,
    pendant !== null && `Pendant length ${short(pendant)}`,
    alike.length && `On the same vertex: ${namesOf(alike)}`,
    nearest.length &&
      `Nearest in the network: ${nearest.map((other) => `${taxa[other].name} (${short(distances[other])})`).join(", ")}`,
  ];
}

let pointed = null,
  kept = null;
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function tell(thing) {
  const { taxon, note, owner } = thing ?? {},
    details = byId("details");
  details.classList.toggle("kept", kept !== null);
  if (isSame(thing, pointed)) return;
  pointed = thing;
  state.lit = owner ?? -1;
  state.members = new Set(splits && owner >= 0 ? smallerSide(owner) : []);
  drawHighlights();
  details.hidden = !thing;
  if (!thing) return;
  const lines =
    taxon >= 0 ? taxonFacts(taxon) : note >= 0 ? data.notes[note][2] : splitFacts(owner);
  details.replaceChildren(
    ...lines
      .filter(Boolean)
      .map((textContent) => Object.assign(document.createElement("div"), { textContent })),
  );
}

function keep(thing) {
  kept = thing;
  tell(thing);
  redraw();
}

// The pointer

function placeOf(event) {
  const { left, top } = stage.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

// Working out a taxon's neighbours takes a moment, so a name answers only to a click.
function thingAt(event, clicked) {
  const [x, y] = placeOf(event),
    from = ([px, py]) => Math.hypot(px - x, py - y);
  const name = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-taxon]");
  const noteAt = (isThere) => data.notes.findIndex(isThere);
  let note = noteAt(([pin, radius]) => from(pinned(pin)) <= radius * view.markerScale);
  if (note < 0 && name) {
    const taxon = Number(name.dataset.taxon),
      { vertex, written, plain } = taxa[taxon];
    const namesPie = name !== plain.element && written.text !== plain.text;
    note = namesPie ? noteAt(([pin]) => pin[0] === vertex) : -1;
    if (note < 0) return clicked ? { taxon } : null;
  }
  if (note >= 0) return { note };
  const dot = clicked ? placedTaxa.find((taxon) => from(placeOfTaxon(taxon)) < 4) : undefined;
  if (dot !== undefined) return { taxon: dot };
  let owner = -1,
    least = REACH;
  for (const [segment, [ax, ay, bx, by]] of drawnLines) {
    const dx = bx - ax,
      dy = by - ay;
    const along = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    const distance = from([ax + along * dx, ay + along * dy]),
      own = ownerOf(segment);
    if (distance < least && own >= 0 && !state.collapsed.has(own)) [owner, least] = [own, distance];
  }
  return owner < 0 ? null : { owner };
}

const pressed = new Map(); // where each finger or button is
let travelled = 0;
stage.onpointerdown = (event) => {
  if (event.button) return;
  travelled = pressed.size ? Infinity : 0;
  pressed.set(event.pointerId, placeOf(event));
  stage.setPointerCapture(event.pointerId);
};
stage.onpointermove = (event) => {
  const now = placeOf(event),
    before = pressed.get(event.pointerId);
  if (before) {
    const other = [...pressed.values()].find((at) => at !== before);
    const apart = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    if (other) zoom(apart(now) / apart(before), ...other);
    else move(now[0] - before[0], now[1] - before[1]);
    followGesture(event);
    travelled += Math.hypot(now[0] - before[0], now[1] - before[1]);
    pressed.set(event.pointerId, now);
  } else if (!kept) {
    byId("details").classList.toggle("left", now[0] > view.width / 2);
    tell(thingAt(event, false));
  }
};
stage.onpointerup = (event) => {
  if (!pressed.delete(event.pointerId) || travelled > 4) return;
  const thing = thingAt(event, true);
  byId("details").classList.toggle("left", placeOf(event)[0] > view.width / 2);
  keep(isSame(thing, kept) ? null : thing);
};
stage.onpointercancel = (event) => pressed.delete(event.pointerId);
stage.onpointerleave = () => kept || tell(null);
stage.onwheel = (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), ...placeOf(event));
  followGesture(event);
};
document.onkeydown = (event) => {
  if (event.key === "Escape" && !event.isComposing) keep(null);
};
byId("in").onclick = () => zoom(1.5);
byId("out").onclick = () => zoom(1 / 1.5);
byId("fit").onclick = fit;

// Searching. Whole names come first, then those that start with the query.

const searched = taxa.map(({ name, written }) => [name, written?.text ?? ""].map(folded));
let found = [],
  visited = 0;

function visit(index) {
  visited = (index + found.length) % found.length;
  state.chosen = found[visited] ?? -1;
  byId("count").textContent = found.length ? `${visited + 1} of ${found.length}` : "";
  redraw();
  return taxa[state.chosen];
}

function centreOn({ vertex }) {
  const [across, down] = scales();
  move(
    view.width / 2 - points[2 * vertex] * across - view.x,
    view.height / 2 - points[2 * vertex + 1] * down - view.y,
  );
}

let hasCentred = false;
byId("search").oninput = (event) => {
  const query = folded(event.target.value);
  const rank = (taxon) =>
    Math.min(
      ...searched[taxon].map((name) =>
        name === query ? 0 : name.startsWith(query) ? 1 : name.includes(query) ? 2 : 3,
      ),
    );
  found = query
    ? placedTaxa.filter((taxon) => rank(taxon) < 3).sort((a, b) => rank(a) - rank(b))
    : [];
  state.found = new Set(found);
  hasCentred = false;
  const first = visit(0);
  if (first && !isInWindow(placeOfTaxon(state.chosen))) centreOn(first);
  if (query && !first) byId("count").textContent = "None found";
};
byId("search").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing || !found.length) return;
  const taxon = visit(visited + (event.shiftKey ? -1 : Number(hasCentred)));
  hasCentred = true;
  zoom(Math.max(1, PIXELS_PER_POINT / view.scale));
  centreOn(taxon);
};

// The sliders collapse inner splits. A split whose support is missing is kept.

const inner = splits ? [...splits.sizes.keys()].filter((split) => splits.sizes[split] > 1) : [];
const weightSteps = [
  0,
  ...new Set(
    inner
      .map((split) => splits.weights[split])
      .filter((weight) => weight > 0)
      .sort((a, b) => a - b),
  ),
];
byId("weight").max = weightSteps.length - 1;
byId("weight").parentNode.hidden = weightSteps.length < 3;
byId("support").parentNode.hidden = !inner.some((split) => splits.support?.[split] != null);

function filter() {
  const weight = weightSteps[byId("weight").value],
    support = Number(byId("support").value);
  byId("weight").nextSibling.value = Number(weight.toPrecision(2));
  byId("support").nextSibling.value = `${support}%`;
  state.collapsed = new Set(
    inner.filter(
      (split) =>
        (weight && splits.weights[split] < weight) || (splits.support?.[split] ?? 100) < support,
    ),
  );
  collapse(state.collapsed);
  if (state.collapsed.has(state.lit)) keep(null);
  if (view.isWhole && view.width) fit();
  redraw();
}
byId("weight").oninput = byId("support").oninput = filter;
filter();

byId("save").onclick = () => {
  draw();
  const copy = svg.cloneNode(true),
    { width, height } = view;
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` }))
    copy.setAttribute(name, value);
  const file = new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
  const download = `${document.title.replace(/\.[^.]*$/, "")}.svg`;
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
};

function resize() {
  const { clientWidth: width, clientHeight: height } = stage;
  Object.assign(view, { width, height });
  if (view.isWhole) fit();
  draw();
}
resize();
new ResizeObserver(resize).observe(stage);
