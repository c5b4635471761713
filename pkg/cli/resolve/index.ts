import { validate } from "../../api/index.js";
import { readNamed } from "../../node/files.js";
import { isUrl, refuseUrl } from "../../node/http.js";
import { type Command, parseFlags, refuseFlags, UsageError, wantsJson, withBareUpgrade } from "../command.js";
import { resolveCapabilities } from "./capabilities.js";
import { resolveSpecs } from "./specs.js";

export const resolveCommand: Command = {
  summary: "Choose versions of capabilities, or load an agent spec with its dependencies",
  help: `Usage: capsift resolve FILE|URL [options]

FILE is a capability, or { dependencies, host?, policy? }. The result goes into capabilities.lock.json beside it.

  --registry DIR|URL  Where the manifests are
  --host FILE         The host to resolve for. It is never detected, so that teammates get one lock.
  --locked            Fail if the lock would change
  --upgrade [ID]      Let this id, or all, move from the locked version. It can be repeated.
  --yes, -y           Approve the permissions and warnings that the lock does not have
  --why ID            Show what leads to a capability
  --max-steps N       Raise the limit of the search

FILE or URL may also be an agent spec.

  --out DIR           Save it and its dependencies, as "drejx add" would
  --force             Replace different specs that are already there

  --format FORMAT     pretty (the default) or json
`,

  async run(args) {
    const { values, positionals } = parseFlags(withBareUpgrade(args), {
      registry: { type: "string" },
      host: { type: "string" },
      locked: { type: "boolean" },
      upgrade: { type: "string", multiple: true },
      yes: { type: "boolean", short: "y" },
      why: { type: "string" },
      "max-steps": { type: "string" },
      out: { type: "string" },
      force: { type: "boolean" },
      format: { type: "string" },
    });
    const [source, ...others] = positionals;
    if (source === undefined || others.length > 0) {
      throw new UsageError(
        `Give one file or URL to resolve${values.upgrade ? ", and each id as publisher/name" : ""}.`,
      );
    }
    const { format, out, force, ...forCapabilities } = values;
    const isJson = wantsJson(format);

    const report = isUrl(source) ? undefined : validate(readNamed(source), { path: source });
    const isSpec =
      report === undefined ||
      report.kind === "agent-spec" ||
      (report.kind === null && out !== undefined && values.registry === undefined);
    if (isSpec)
      refuseFlags(values, Object.keys(forCapabilities) as (keyof typeof values)[], "is not for an agent spec");
    else refuseFlags(values, ["out", "force"], "is only for an agent spec");
    if (out === undefined) refuseFlags(values, ["force"], "replaces files, so it needs --out");
    else refuseUrl(out);
    return isSpec
      ? resolveSpecs(source, { out, force, isJson })
      : resolveCapabilities(source, report, { ...forCapabilities, isJson });
  },
};
