// Drawing one view. Zooming moves the points apart; lines, markers and words keep their size.
const stage = byId("stage"), svg = stage.firstElementChild;
const MARGIN = 12, SMALLEST_ZOOM = 0.25, LARGEST_ZOOM = 1e6, SMALLEST_PIES = 1;
const MOST_LINES_PER_STEP = 5000, PAUSE = 150; // milliseconds
const screenPoints = new Float64Array(points.length);
const view = { x: 0, y: 0, scale: 1, fitted: [1, 1], markerScale: PIXELS_PER_POINT, isWhole: true, width: 0, height: 0 };
const state = { lit: -1, members: new Set(), found: new Set(), chosen: -1, collapsed: new Set() };
let drawnLines = []; // for each segment in the window: its number, and its ends cut to the window
let drawnNames = []; // for each name shown: its taxon and its box

function element(name, attributes, parent) {
  const made = document.createElementNS(svg.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return parent ? parent.appendChild(made) : made;
}

// A tree in rows fills the width, and widens only once its rows have room for their names.
function scales() {
  const [x, y] = view.fitted, start = view.scale < y ? y : Math.max(y, Math.min(view.scale, PIXELS_PER_POINT));
  return [data.rows ? x * view.scale / start : view.scale, view.scale];
}

const pinned = ([a, b, t]) =>
  [0, 1].map((axis) => screenPoints[2 * a + axis] * (1 - t) + screenPoints[2 * b + axis] * t);
const isInWindow = ([x, y], reach = 0) =>
  x > -reach && y > -reach && x < view.width + reach && y < view.height + reach;
const placeOfTaxon = (taxon) => pinned([taxa[taxon].vertex, taxa[taxon].vertex, 0]);
const radii = new Map(data.markers.map(([[a, b], , radius]) => [a === b ? a : -1, radius]));
const radiusAt = (vertex) => (radii.get(vertex) ?? 0) * view.markerScale;

// The largest scale at which all points fit, with room beside each for its name if that is modest.
function fit() {
  const key = (data.key?.height ?? 0) * PIXELS_PER_POINT + 2 * MARGIN;
  const room = [view.width - 2 * MARGIN, view.height - 2 * MARGIN - Math.min(key, view.height / 4)];
  const extent = (axis, scale) => {
    let low = Infinity, high = -Infinity;
    const hold = (at) => { low = Math.min(low, at); high = Math.max(high, at); };
    for (let at = axis; at < points.length; at += 2) hold(points[at] * scale);
    for (const { vertex, angle, written } of placedTaxa.map((taxon) => taxa[taxon])) {
      const way = data.rows ? 1 - axis : axis ? Math.sin(angle) : Math.cos(angle);
      const share = data.radial ? way : axis ? 0 : clamp(4 * way, -1, 1);
      const reach = Math.min((written?.width ?? 0) * PIXELS_PER_POINT + 10, room[axis] / (data.rows ? 2 : 4));
      const at = points[2 * vertex + axis] * scale, rim = radiusAt(vertex) + 12;
      [at + share * reach, at - rim, at + rim].forEach(hold);
    }
    return [low, high];
  };
  const largest = [0, 1].map((axis) => {
    let small = 1e-4, large = data.rows && axis ? 2 * PIXELS_PER_POINT : 20;
    for (let round = 0; round < 16; round++) {
      const middle = Math.sqrt(small * large), [low, high] = extent(axis, middle);
      if (high - low > room[axis]) large = middle; else small = middle;
    }
    return small;
  });
  view.fitted = data.rows ? largest : largest.map(() => Math.min(...largest));
  [view.x, view.y] = view.fitted.map((scale, axis) => {
    const [low, high] = extent(axis, scale);
    return MARGIN + (room[axis] - low - high) / 2;
  });
  Object.assign(view, { scale: view.fitted[1], isWhole: true });
  // Pies that were laid out for a larger page would hide each other.
  if (data.notes.length) view.markerScale = clamp(view.scale, SMALLEST_PIES, PIXELS_PER_POINT);
  redraw();
}

function zoom(factor, x = view.width / 2, y = view.height / 2) {
  const before = scales();
  view.scale = clamp(view.scale * factor, SMALLEST_ZOOM * view.fitted[1], LARGEST_ZOOM * view.fitted[1]);
  const after = scales();
  move((view.x - x) * (after[0] / before[0] - 1), (view.y - y) * (after[1] / before[1] - 1));
}

function move(dx, dy) {
  Object.assign(view, { x: view.x + dx, y: view.y + dy, isWhole: false });
  redraw();
}

let frame = 0, resting = 0, lastGesture = -Infinity, drawnView = null;
function redraw() {
  frame ||= requestAnimationFrame(draw);
}

// Call this after a step of a drag or scroll. Thousands of lines take too long to draw at each
// step, so the last picture is moved instead, and is drawn anew when the gesture pauses.
function followGesture({ timeStamp }) {
  const isUnderWay = timeStamp - lastGesture < PAUSE;
  lastGesture = timeStamp;
  if (!isUnderWay || drawnLines.length < MOST_LINES_PER_STEP) return;
  cancelAnimationFrame(frame);
  frame = 0;
  const [x, y] = scales().map((scale, axis) => scale / drawnView.scales[axis]);
  svg.style.transform = `matrix(${x}, 0, 0, ${y}, ${view.x - x * drawnView.x}, ${view.y - y * drawnView.y})`;
  clearTimeout(resting);
  resting = setTimeout(redraw, PAUSE);
}

function draw() {
  cancelAnimationFrame(frame);
  frame = 0;
  drawnView = { ...view, scales: scales() };
  svg.removeAttribute("style");
  const [across, down] = scales();
  for (let at = 0; at < points.length; at += 2) {
    screenPoints[at] = points[at] * across + view.x;
    screenPoints[at + 1] = points[at + 1] * down + view.y;
  }
  const room = new Room(view.width, view.height, view.x, view.y);
  drawEdges(room);
  drawMarkers(room);
  drawKey(room, across);
  drawWords(room);
  drawHighlights();
}

// The part of a segment that lies in the window, by Liang and Barsky's method.
function cutToWindow(x, y, toX, toY) {
  const dx = toX - x || 1e-9, dy = toY - y || 1e-9;
  const left = -x / dx, right = (view.width - x) / dx, top = -y / dy, bottom = (view.height - y) / dy;
  const first = Math.max(0, Math.min(left, right), Math.min(top, bottom));
  const last = Math.min(1, Math.max(left, right), Math.max(top, bottom));
  return first <= last && [x + first * dx, y + first * dy, x + last * dx, y + last * dy];
}

const tenths = (value) => Math.round(10 * value) / 10;
const pathOf = (line) => `M${tenths(line[0])} ${tenths(line[1])} ${tenths(line[2])} ${tenths(line[3])}`;
const penPaths = data.pens.map(([, style]) => element("path", { style }));
byId("edges").append(...[...penPaths.keys()].sort((a, b) => data.pens[a][0] - data.pens[b][0]).map((pen) => penPaths[pen]));

function drawEdges(room) {
  const paths = data.pens.map(() => []), { width, height } = view;
  const lastFrom = new Int32Array((width + 1) * (height + 1)); // by pixel, where a line from it ended
  drawnLines = [];
  data.segmentEdges.forEach((edge, segment) => {
    const a = 2 * segments[2 * segment], b = 2 * segments[2 * segment + 1], pen = data.edgePens[edge];
    const line = cutToWindow(screenPoints[a], screenPoints[a + 1], screenPoints[b], screenPoints[b + 1]);
    if (!line) return;
    drawnLines.push([segment, line]);
    // From afar most edges lie on the same pixels as another, and need not be drawn again.
    const from = (line[1] | 0) * (width + 1) + (line[0] | 0), to = (line[3] | 0) * (width + 1) + (line[2] | 0);
    if (!pen && (lastFrom[from] === to + 1 || (from === to && lastFrom[from]))) return;
    lastFrom[from] = to + 1;
    paths[pen].push(pathOf(line));
    room.inkLine(line[0], line[1], line[2], line[3]);
  });
  paths.forEach((pieces, pen) => penPaths[pen].setAttribute("d", pieces.join("")));
}

const markerElements = data.markers.map(([, markup]) => Object.assign(element("g", {}), { innerHTML: markup }));

function drawMarkers(room) {
  data.markers.forEach(([pin, , radius], index) => {
    const [x, y] = pinned(pin), size = radius * view.markerScale, marker = markerElements[index];
    if (!isInWindow([x, y], size) || isCollapsed(pin)) return marker.remove();
    marker.setAttribute("transform", `translate(${tenths(x)} ${tenths(y)}) scale(${view.markerScale})`);
    if (!marker.isConnected) byId("markers").append(marker);
    room.fill({ x, y, angle: 0, width: 1.4 * size, height: 1.4 * size }, size > 7 ? TAKEN : INKED);
  });
}

const keyParts = { paper: element("rect", { fill: "#ffffff", opacity: 0.9 }, byId("key")) };
keyParts.bar = element("path", { fill: "none", stroke: "#1a1a1a" }, byId("key"));
keyParts.length = element("text", { id: "scale", style: "font: 12px 'DejaVu Sans', sans-serif" }, byId("key"));
keyParts.rest = Object.assign(element("g", {}, byId("key")), { innerHTML: data.key?.markup ?? "" });

// At the foot of the window stand the scale bar, and to its right the key.
function drawKey(room, scale) {
  const y = view.height - MARGIN - 4, unit = data.pointsPerUnit * scale;
  let width = MARGIN, height = 12;
  if (unit) {
    const power = 10 ** Math.floor(Math.log10(120 / unit));
    const length = power * ([5, 2].find((digit) => digit * power * unit <= 120) ?? 1);
    keyParts.bar.setAttribute("d", `M${MARGIN} ${y - 3}v6m0-3h${tenths(length * unit)}m0-3v6`);
    keyParts.length.textContent = Number(length.toPrecision(1));
    keyParts.length.setAttribute("transform", `translate(${tenths(MARGIN + length * unit + 6)} ${y + 4})`);
    width += 190;
  }
  if (data.key) {
    const size = Math.min(view.markerScale, (view.width - width - MARGIN) / data.key.width, view.height / 4 / data.key.height);
    height = data.key.height * size;
    keyParts.rest.setAttribute("transform", `translate(${width} ${y + 6 - height}) scale(${size})`);
    width += data.key.width * size;
  }
  [width, height] = unit || data.key ? [width + 6, height + MARGIN + 4] : [0, 0];
  for (const [name, value] of Object.entries({ y: view.height - height, width, height })) keyParts.paper.setAttribute(name, value);
  room.fill({ x: width / 2, y: view.height - height / 2, angle: 0, width, height }, TAKEN);
}

// Each text has one group of elements, made when it is first shown: its paper, and the text.
function wordElement(text, taxon) {
  if (!text.element) {
    text.element = element("g", text.id ? { id: text.id } : {});
    if (taxon !== undefined) text.element.dataset.taxon = taxon;
    const width = text.width + 2, height = 1.1 * text.size;
    element("rect", { x: -width / 2, y: -height / 2, width, height, rx: 2, fill: "#ffffff", "fill-opacity": 0.8 }, text.element);
    element("text", { y: 0.35 * text.size, "text-anchor": "middle", style: text.style }, text.element).textContent = text.text;
    text.colour = text.element.lastChild.style.fill;
  }
  return text.element;
}

// What to write for a taxon and where. One that was found gets its own name, if it had another.
function calloutOf(taxon) {
  const { vertex, angle, written, plain, name } = taxa[taxon], [x, y] = placeOfTaxon(taxon);
  const beside = written?.inside ? null : written, isChosen = taxon === state.chosen;
  const text = (isChosen || state.found.has(taxon)) && beside?.text !== name ? plain : beside;
  const radial = data.radial && !isChosen;
  const places = radial ? PLACES.radial : data.rows && !sharedVertices.has(vertex) ? PLACES.row : PLACES.level;
  return { taxon, text, places, x, y, angle: data.rows ? 0 : angle, gap: radiusAt(vertex) + 4, radial };
}

function drawWords(room) {
  const shown = new Set(), leaders = [];
  const show = (text, box, { x, y, taxon }) => {
    const group = wordElement(text, taxon), turn = tenths(box.angle * 180 / Math.PI);
    const size = text.inside ? view.markerScale : PIXELS_PER_POINT;
    group.setAttribute("transform", `translate(${tenths(box.x)} ${tenths(box.y)}) rotate(${turn}) scale(${size})`);
    shown.add(group);
    if (box.lines || (box.width && taxon === undefined)) leaders.push(pathOf([x, y, box.endX, box.endY]));
    if (taxon !== undefined) drawnNames.push([taxon, text]);
  };
  // Show the callouts that have room in their near (0) or far (1) places, and return the rest.
  const settle = (callouts, reach) => callouts.filter((callout) => {
    const { text, taxon, places } = callout, isChosen = taxon === state.chosen;
    const box = place(room, text, callout, isChosen ? places.flat() : places[reach], isChosen);
    if (box) show(text, box, callout);
    return !box;
  });
  drawnNames = [];
  const inWindow = placedTaxa.map(calloutOf).filter(({ x, y }) => isInWindow([x, y]));
  for (const callout of inWindow) {
    const { written } = taxa[callout.taxon];
    if (written?.inside) show(written, { x: callout.x, y: callout.y, angle: 0 }, callout);
  }
  const onEdges = data.words.filter((text) => !state.collapsed.has(text.split) && !isCollapsed(text.pin)).map((text) => {
    const [x, y] = pinned(text.pin), [dx, dy] = text.way;
    return { text, places: PLACES.level, x, y, angle: Math.atan2(dy, dx), gap: 4, isOnLine: !(dx || dy) };
  }).filter(({ x, y }) => isInWindow([x, y]));
  for (const callout of onEdges.filter(({ isOnLine }) => isOnLine)) {
    show(callout.text, { x: callout.x, y: callout.y, angle: 0 }, callout);
  }
  // The chosen name comes first and those that were found next, so they are the ones to get room.
  const rank = ({ taxon }) => (taxon === state.chosen ? 0 : state.found.has(taxon) ? 1 : 2);
  for (const turn of [0, 1, 2]) settle(settle(inWindow.filter((callout) => callout.text && rank(callout) === turn), 0), 1);
  settle(onEdges.filter(({ isOnLine }) => !isOnLine), 0);

  for (const group of [...byId("words").children]) if (!shown.has(group)) group.remove();
  for (const group of shown) if (!group.isConnected) byId("words").append(group);
  byId("leaders").setAttribute("d", leaders.join(""));
  const named = new Set(drawnNames.map(([taxon]) => taxon)).size, all = taxa.filter(({ written }) => written).length;
  byId("shown").textContent = named < all ? `${named} of ${all} names have room; zoom in for more.` : "";
}

function drawHighlights() {
  const lit = state.lit < 0 ? [] : drawnLines.filter(([segment]) => ownerOf(segment) === state.lit);
  byId("lit").setAttribute("d", lit.map(([, line]) => pathOf(line)).join(""));
  const ringed = [...state.found, state.chosen].filter((taxon) => taxon >= 0);
  const centres = ringed.map(placeOfTaxon);
  byId("rings").setAttribute("d", centres.filter((at) => isInWindow(at)).map((at) => `M${at.map(tenths)}h0`).join(""));
  for (const [taxon, text] of drawnNames) {
    const [paper, words] = text.element.children, isMember = state.members.has(taxon);
    const isFound = !text.inside && (taxon === state.chosen || state.found.has(taxon));
    text.element.setAttribute("class", [isMember && "member", isFound && "found", taxon === state.chosen && "chosen"].filter(Boolean).join(" "));
    words.style.fill = isMember ? "#e6194b" : text.colour;
    paper.setAttribute("fill", text.inside ? "none" : !isFound ? "#ffffff" : taxon === state.chosen ? "#ffd21f" : "#fff2b3");
    paper.setAttribute("fill-opacity", isFound ? 1 : 0.8);
  }
}
