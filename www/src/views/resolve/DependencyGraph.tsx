import type { Graph, Point } from "../../engine/jobs/graph.ts";

export function DependencyGraph({ width, height, nodes, edges }: Graph) {
  const description = edges.map(({ from, to }) => `${from} requires ${to}.`).join(" ");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It may scroll, so the keyboard must reach it.
    <figure class="graph" aria-label="Dependency graph" tabIndex={0}>
      <svg
        viewBox={`0 0 ${width} ${height}`}
        width={width}
        height={height}
        role="img"
        aria-label={description || "Nothing is required."}
      >
        <marker id="arrow" viewBox="0 0 8 8" refX={8} refY={4} markerWidth={6} markerHeight={6} orient="auto">
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {edges.map(({ from, to, points }) => (
          <path key={`${from} ${to}`} class="edge" d={curveAlong(points)} marker-end="url(#arrow)" />
        ))}
        {nodes.map(({ id, version, x, y, width, height }) => (
          <g key={id} class={version ? "node" : "node root"} transform={`translate(${x} ${y})`}>
            <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={9} />
            <text y={version ? -4 : 4}>{id}</text>
            <text y={14} class="version">
              {version}
            </text>
          </g>
        ))}
      </svg>
    </figure>
  );
}

/** Rounds each corner of a line, from the middle of one stretch to the middle of the next. */
function curveAlong(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return steps.join("");
}
