import config from "capsift/schemas/config.schema.json";
import request from "capsift/schemas/sift-request.schema.json";
import type { SiftAnswer } from "../../engine/jobs/sift.ts";
import type { Inputs } from "../../state/inputs.ts";
import { edit } from "../../state/store.ts";
import { Amount, Checkbox, Chips, Select } from "../../ui/fields.tsx";
import { Panel } from "../../ui/Panel.tsx";

const TYPES = request.$defs.ArtifactType.enum;
const HOSTS = Object.fromEntries([["", "Any"], ...config.properties.hosts.items.enum.map((host) => [host, host])]);
const BUDGET_SCALE = 10_000;

export function Filters({ input, faults = {} }: { input: Inputs["sift"]; faults?: SiftAnswer["faults"] }) {
  const { budgetTokens, minTrust, verifiedOnly, types, host } = input;
  return (
    <Panel title="Filters" caption="What you will accept">
      <div class="filters">
        <Amount
          label="Token budget"
          value={budgetTokens}
          isInvalid={!!faults.budgetTokens}
          max={BUDGET_SCALE}
          step={50}
          unlimited={BUDGET_SCALE}
          onChange={(budgetTokens) => edit("sift", { budgetTokens })}
        />
        <Amount
          label="Minimum trust"
          value={minTrust}
          isInvalid={!!faults.minTrust}
          max={100}
          step={1}
          unlimited={0}
          onChange={(minTrust) => edit("sift", { minTrust })}
        />
        <Chips
          label="Types"
          value={types}
          options={TYPES}
          none="All types"
          onChange={(types) => edit("sift", { types })}
        />
        <Checkbox
          label="Verified only"
          value={verifiedOnly}
          onChange={(verifiedOnly) => edit("sift", { verifiedOnly })}
        />
        <Select
          label="Host"
          value={host ?? ""}
          options={HOSTS}
          onChange={(host) => edit("sift", { host: host || null })}
        />
      </div>
    </Panel>
  );
}
