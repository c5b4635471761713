import { Maximize, ZoomIn, ZoomOut } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { Graph, Point } from "../../engine/jobs/graph.ts";
import { Button } from "../../ui/Button.tsx";

const ZOOM = { step: 1.4, least: 0.1, most: 3 };

export function DependencyGraph({ width, height, nodes, edges }: Graph) {
  const description = edges.map(({ from, to }) => `${from} requires ${to}.`).join(" ");
  /** Null while the whole of it is fitted into the panel. */
  const [scale, setScale] = useState<number | null>(null);
  const drawing = useRef<SVGSVGElement>(null);

  function zoom(by: number) {
    const box = drawing.current?.getBoundingClientRect() ?? { width, height };
    const now = scale ?? Math.min(box.width / width, box.height / height);
    setScale(Math.min(Math.max(now * by, ZOOM.least), ZOOM.most));
  }

  return (
    <div class="graph">
      <div class="zoom">
        <Button icon={ZoomOut} label="Zoom out" isCompact isRepeatable onClick={() => zoom(1 / ZOOM.step)} />
        <Button icon={ZoomIn} label="Zoom in" isCompact isRepeatable onClick={() => zoom(ZOOM.step)} />
        <Button icon={Maximize} label="Fit the graph" isCompact onClick={() => setScale(null)} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It may scroll, so the keyboard must reach it. */}
      <figure aria-label="Dependency graph" tabIndex={0} data-fitted={scale === null}>
        <svg
          ref={drawing}
          viewBox={`0 0 ${width} ${height}`}
          width={width * (scale ?? 1)}
          height={height * (scale ?? 1)}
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
    </div>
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
