import request from "capsift/schemas/sift-request.schema.json";
import type { Inputs } from "../../state/inputs.ts";
import { edit } from "../../state/store.ts";
import { Amount, Checkbox, Select } from "../../ui/fields.tsx";
import { Panel } from "../../ui/Panel.tsx";

const TYPES = request.$defs.ArtifactType.enum;
const HOSTS = Object.fromEntries([["", "Any"], ...request.$defs.Host.enum.map((host) => [host, host])]);
const BUDGET_SCALE = 10_000;

export function Filters({ budgetTokens, minTrust, verifiedOnly, types, host }: Inputs["sift"]) {
  const toggle = (type: string) =>
    edit("sift", { types: types.includes(type) ? types.filter((other) => other !== type) : [...types, type] });
  return (
    <Panel title="Filters" caption="What you will accept">
      <div class="filters">
        <Amount
          label="Token budget"
          value={budgetTokens}
          max={BUDGET_SCALE}
          step={50}
          unlimited={BUDGET_SCALE}
          onChange={(budgetTokens) => edit("sift", { budgetTokens })}
        />
        <Amount
          label="Minimum trust"
          value={minTrust}
          max={100}
          step={1}
          unlimited={0}
          onChange={(minTrust) => edit("sift", { minTrust })}
        />
        <fieldset class="types" aria-label="Types">
          <button type="button" aria-pressed={types.length === 0} onClick={() => edit("sift", { types: [] })}>
            All types
          </button>
          {TYPES.map((type) => (
            <button key={type} type="button" aria-pressed={types.includes(type)} onClick={() => toggle(type)}>
              {type}
            </button>
          ))}
        </fieldset>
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
