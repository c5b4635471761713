import type { Resolution } from "capsift/slim";
import { Lock } from "lucide-preact";
import type { Graph } from "../../engine/jobs/graph.ts";
import { OutputFile } from "../../files/OutputFile.tsx";
import { replace } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";
import { List, Row } from "../../ui/List.tsx";
import { Section } from "../../ui/Panel.tsx";
import { Verdict } from "../../ui/Verdict.tsx";
import { count } from "../../ui/words.ts";
import { DependencyGraph } from "./DependencyGraph.tsx";

const bytes = new Intl.NumberFormat("en", { style: "unit", unit: "megabyte", maximumSignificantDigits: 3 });

export function Solution({ solution, graph }: { solution: Extract<Resolution, { ok: true }>; graph?: Graph }) {
  const { packages, permissions, resources, lock } = solution;
  const unavailable = packages.flatMap(({ id, unavailableTools }) => unavailableTools.map((tool) => ({ id, ...tool })));
  return (
    <>
      <Verdict
        tone="success"
        title={`Resolved ${count(packages.length, "capability", "capabilities")}`}
        detail={`${count(permissions.length, "permission")} · ${count(resources.length, "download")}`}
      >
        <Button
          icon={Lock}
          label="Keep these versions"
          onClick={() => replace("resolve", { lock }, "This is now the last lock.")}
        />
      </Verdict>
      {graph ? (
        <DependencyGraph {...graph} />
      ) : (
        <Section title="Capabilities, too many to draw" count={packages.length}>
          <List items={packages}>{({ id, version }) => <Row name={id} detail={version} />}</List>
        </Section>
      )}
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
            <Row name={id} detail={`${bytes.format(size / 1e6)}, ${lazy ? "on first use" : "at installation"}`}>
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
