import { Graph as Layout, layout } from "@dagrejs/dagre";
import type { CapabilityManifest, Package } from "capsift/slim";

/** Past this a drawing is slow to lay out and too dense to read. */
const MOST_PACKAGES = 60;
const MOST_EDGES = 200;
const COMFORTABLE_WIDTH = 560;
const NODE_HEIGHT = 48;
/** Labels are in a monospaced font. */
const CHARACTER_WIDTH = 7.8;
const PADDING = 28;
/** No capability can have this id. */
const ROOT = "Your project";

export interface Point {
  x: number;
  y: number;
}

export interface GraphNode extends Point {
  id: string;
  /** Absent from the root. */
  version?: string;
  width: number;
  height: number;
}

export interface Graph {
  width: number;
  height: number;
  nodes: GraphNode[];
  edges: { from: string; to: string; points: Point[] }[];
}

/** Places what is required below what requires it or, if that is too wide, to its right. Undefined if there is too much to draw. */
export function layOutGraph(required: string[], packages: Package<CapabilityManifest>[]): Graph | undefined {
  const edges = [
    ...required.map((to) => ({ from: ROOT, to })),
    ...packages.flatMap(({ id, dependencies }) => Object.keys(dependencies).map((to) => ({ from: id, to }))),
  ];
  if (packages.length > MOST_PACKAGES || edges.length > MOST_EDGES) return undefined;

  const downward = layOut("TB", packages, edges);
  if (downward.width <= COMFORTABLE_WIDTH) return downward;
  const sideways = layOut("LR", packages, edges);
  return sideways.width < downward.width ? sideways : downward;
}

function layOut(
  rankdir: "TB" | "LR",
  packages: Package<CapabilityManifest>[],
  edges: { from: string; to: string }[],
): Graph {
  const graph = new Layout().setGraph({
    rankdir,
    nodesep: rankdir === "TB" ? 24 : 10,
    ranksep: 36,
    marginx: 4,
    marginy: 4,
  });
  for (const { id, version } of [{ id: ROOT, version: undefined }, ...packages]) {
    const width = Math.max(id.length, version?.length ?? 0) * CHARACTER_WIDTH + PADDING;
    graph.setNode(id, { id, version, width, height: NODE_HEIGHT });
  }
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph);

  const { width, height } = graph.graph();
  return {
    width,
    height,
    nodes: graph.nodes().map((id) => graph.node(id)),
    edges: edges.map(({ from, to }) => ({ from, to, points: graph.edge(from, to).points })),
  };
}
