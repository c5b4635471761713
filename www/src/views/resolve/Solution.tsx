import { bytes } from "@pkg/draw/size.ts";
import type { Resolution } from "capsift/slim";
import type { Graph } from "../../engine/jobs/graph.ts";
import { OutputFile } from "../../files/OutputFile.tsx";
import { List, Row } from "../../ui/List.tsx";
import { Section } from "../../ui/Panel.tsx";
import { DependencyGraph } from "./DependencyGraph.tsx";

export function Solution({ solution, graph }: { solution: Extract<Resolution, { ok: true }>; graph?: Graph }) {
  const { packages, permissions, resources, lock } = solution;
  const unavailable = packages.flatMap(({ id, unavailableTools }) => unavailableTools.map((tool) => ({ id, ...tool })));
  return (
    <>
      {graph && <DependencyGraph key={`${graph.width} ${graph.height}`} {...graph} />}
      <Section title={graph ? "Versions" : "Capabilities, too many to draw"} count={packages.length}>
        <List items={packages}>{({ id, version }) => <Row name={id} detail={version} />}</List>
      </Section>
      <Section title="Permissions" count={permissions.length}>
        <List items={permissions}>
          {({ capability, id, scope, reason, isNew }) => (
            <Row name={scope ? `${id} ${scope}` : id} detail={reason}>
              {isNew && (
                <span class="badge" data-tone="warning">
                  new
                </span>
              )}
              <span class="badge">{capability}</span>
            </Row>
          )}
        </List>
      </Section>
      <Section title="Downloads" count={resources.length}>
        <List items={resources}>
          {({ capability, id, size, lazy }) => (
            <Row name={id} detail={`${bytes(size)}, ${lazy ? "on first use" : "at installation"}`}>
              <span class="badge">{capability}</span>
            </Row>
          )}
        </List>
      </Section>
      <Section title="Unavailable tools" count={unavailable.length}>
        <List items={unavailable}>
          {({ id, name, reason }) => (
            <Row name={name} detail={reason}>
              <span class="badge">{id}</span>
            </Row>
          )}
        </List>
      </Section>
      <OutputFile title="Lock" name="capabilities.lock.json" text={lock} />
    </>
  );
}
