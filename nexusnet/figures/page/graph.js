// The network as data: its splits, the distances in it, and its points once splits are collapsed.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { taxa, splits, edges, segments } = data;
const sides = splits && Uint8Array.from(atob(splits.sides), (byte) => byte.charCodeAt(0));
const placedTaxa = [...taxa.keys()].filter((taxon) => taxa[taxon].vertex >= 0);
const points = Float64Array.from(data.points); // x and y of each vertex, then of each bend

const links = []; // for each vertex, its edges and their far ends
for (let end = 0; end < edges.length; end++)
  (links[edges[end]] ??= []).push([end >> 1, edges[end ^ 1]]);

const sideOf = (split, taxon) =>
  (sides[split * ((taxa.length + 7) >> 3) + (taxon >> 3)] >> (7 - (taxon & 7))) & 1;

function smallerSide(split) {
  const parts = [[], []];
  taxa.forEach((_, taxon) => parts[sideOf(split, taxon)].push(taxon));
  return parts[1].length <= parts[0].length ? parts[1] : parts[0];
}

// What lights up with a segment: its split, or else just its edge.
const ownerOf = (segment) =>
  splits ? data.edgeSplits[data.segmentEdges[segment]] : data.segmentEdges[segment];

function distancesFrom(taxon) {
  if (splits) {
    return taxa.map((_, other) =>
      splits.weights.reduce(
        (sum, weight, split) => sum + (sideOf(split, taxon) ^ sideOf(split, other)) * weight,
        0,
      ),
    );
  }
  const nearest = new Map([[taxa[taxon].vertex, 0]]),
    waiting = [taxa[taxon].vertex];
  for (const vertex of waiting) {
    for (const [edge, far] of links[vertex] ?? []) {
      const distance = nearest.get(vertex) + Math.max(data.edgeWeights[edge], 0);
      if (distance < (nearest.get(far) ?? Infinity)) {
        nearest.set(far, distance);
        waiting.push(far);
      }
    }
  }
  return taxa.map(({ vertex }) => nearest.get(vertex) ?? Infinity);
}

// The weight of the split that parts a taxon, with those on its vertex, from all others.
function pendantLength(taxon) {
  const own = links[taxa[taxon].vertex] ?? [];
  if (!splits) return own.length === 1 ? data.edgeWeights[own[0][0]] : null;
  const size = taxa.filter(({ vertex }) => vertex === taxa[taxon].vertex).length;
  const split = splits.sizes.findIndex(
    (count, split) => count === size && smallerSide(split).includes(taxon),
  );
  return split < 0 ? 0 : splits.weights[split];
}

// Whether a pin is on a line that has been collapsed to a point.
const isCollapsed = ([a, b]) =>
  a !== b && points[2 * a] === points[2 * b] && points[2 * a + 1] === points[2 * b + 1];

// Shrink the edges of the splits in `collapsed` to nothing, which is the network without them.
// In a tree drawn in rows only the fork moves, so that every tip keeps its distance from the root.
function collapse(collapsed) {
  const isGone = (edge) => collapsed.has(data.edgeSplits[edge]);
  const isChild = new Set(data.rows ? edges.filter((_, end) => end & 1) : []);
  const start = links.findIndex((own, vertex) => own && !isChild.has(vertex));
  const reached = new Set([start]);
  points.set(data.points);
  for (const vertex of reached) {
    for (const [edge, far] of links[vertex] ?? []) {
      if (reached.has(far)) continue;
      reached.add(far);
      for (const axis of data.rows ? [0] : [0, 1]) {
        const from = 2 * vertex + axis,
          to = 2 * far + axis;
        if (isGone(edge)) points[to] = points[from];
        else if (!data.rows) points[to] += points[from] - data.points[from];
      }
    }
  }
  // A bend keeps its place from the start of its edge.
  data.segmentEdges.forEach((edge, segment) => {
    if (data.segmentEdges[segment + 1] !== edge) return;
    for (const axis of [0, 1]) {
      const from = 2 * edges[2 * edge] + axis;
      points[2 * segments[2 * segment + 1] + axis] += points[from] - data.points[from];
    }
  });
}

const sharedVertices = new Set(
  taxa
    .map(({ vertex }) => vertex)
    .sort()
    .filter((vertex, at, all) => vertex === all[at + 1]),
);
