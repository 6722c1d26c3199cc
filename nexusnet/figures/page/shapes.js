// The edges, markers and key of one view. Each marks the room that it takes.

// The part of a segment that lies in the window, by Liang and Barsky's method.
function cutToWindow(x, y, toX, toY) {
  const dx = toX - x || 1e-9,
    dy = toY - y || 1e-9;
  const left = -x / dx,
    right = (view.width - x) / dx,
    top = -y / dy,
    bottom = (view.height - y) / dy;
  const first = Math.max(0, Math.min(left, right), Math.min(top, bottom));
  const last = Math.min(1, Math.max(left, right), Math.max(top, bottom));
  return first <= last && [x + first * dx, y + first * dy, x + last * dx, y + last * dy];
}

const tenths = (value) => Math.round(10 * value) / 10;
const pathOf = (line) =>
  `M${tenths(line[0])} ${tenths(line[1])} ${tenths(line[2])} ${tenths(line[3])}`;
const penPaths = data.pens.map(([, style]) => element("path", { style }));
byId("edges").append(
  ...[...penPaths.keys()]
    .sort((a, b) => data.pens[a][0] - data.pens[b][0])
    .map((pen) => penPaths[pen]),
);

function drawEdges(room) {
  const paths = data.pens.map(() => []),
    { width, height } = view;
  const lastFrom = new Int32Array((width + 1) * (height + 1)); // by pixel, where a line from it ended
  drawnLines = [];
  data.segmentEdges.forEach((edge, segment) => {
    const a = 2 * segments[2 * segment],
      b = 2 * segments[2 * segment + 1],
      pen = data.edgePens[edge];
    const line = cutToWindow(
      screenPoints[a],
      screenPoints[a + 1],
      screenPoints[b],
      screenPoints[b + 1],
    );
    if (!line) return;
    drawnLines.push([segment, line]);
    // From afar most edges lie on the same pixels as another, and need not be drawn again.
    const from = (line[1] | 0) * (width + 1) + (line[0] | 0),
      to = (line[3] | 0) * (width + 1) + (line[2] | 0);
    if (!pen && (lastFrom[from] === to + 1 || (from === to && lastFrom[from]))) return;
    lastFrom[from] = to + 1;
    paths[pen].push(pathOf(line));
    room.inkLine(line[0], line[1], line[2], line[3]);
  });
  paths.forEach((pieces, pen) => penPaths[pen].setAttribute("d", pieces.join("")));
}

const markerElements = data.markers.map(([, markup]) =>
  Object.assign(element("g", {}), { innerHTML: markup }),
);

function drawMarkers(room) {
  data.markers.forEach(([pin, , radius], index) => {
    const [x, y] = pinned(pin),
      size = radius * view.markerScale,
      marker = markerElements[index];
    if (!isInWindow([x, y], size) || isCollapsed(pin)) return marker.remove();
    marker.setAttribute(
      "transform",
      `translate(${tenths(x)} ${tenths(y)}) scale(${view.markerScale})`,
    );
    if (!marker.isConnected) byId("markers").append(marker);
    room.fill({ x, y, angle: 0, width: 1.4 * size, height: 1.4 * size }, size > 7 ? TAKEN : INKED);
  });
}

const keyParts = { paper: element("rect", { fill: "#ffffff", opacity: 0.9 }, byId("key")) };
keyParts.bar = element("path", { fill: "none", stroke: "#1a1a1a" }, byId("key"));
keyParts.length = element(
  "text",
  { id: "scale", style: "font: 12px 'DejaVu Sans', sans-serif" },
  byId("key"),
);
keyParts.rest = Object.assign(element("g", {}, byId("key")), { innerHTML: data.key?.markup ?? "" });

// At the foot of the window stand the scale bar, and to its right the key.
function drawKey(room, scale) {
  const y = view.height - MARGIN - 4,
    unit = data.pointsPerUnit * scale;
  let width = MARGIN,
    height = 12;
  if (unit) {
    const power = 10 ** Math.floor(Math.log10(120 / unit));
    const length = power * ([5, 2].find((digit) => digit * power * unit <= 120) ?? 1);
    keyParts.bar.setAttribute("d", `M${MARGIN} ${y - 3}v6m0-3h${tenths(length * unit)}m0-3v6`);
    keyParts.length.textContent = Number(length.toPrecision(1));
    keyParts.length.setAttribute(
      "transform",
      `translate(${tenths(MARGIN + length * unit + 6)} ${y + 4})`,
    );
    width += 190;
  }
  if (data.key) {
    const size = Math.min(
      view.markerScale,
      (view.width - width - MARGIN) / data.key.width,
      view.height / 4 / data.key.height,
    );
    height = data.key.height * size;
    keyParts.rest.setAttribute("transform", `translate(${width} ${y + 6 - height}) scale(${size})`);
    width += data.key.width * size;
  }
  [width, height] = unit || data.key ? [width + 6, height + MARGIN + 4] : [0, 0];
  for (const [name, value] of Object.entries({ y: view.height - height, width, height }))
    keyParts.paper.setAttribute(name, value);
  room.fill({ x: width / 2, y: view.height - height / 2, angle: 0, width, height }, TAKEN);
}
