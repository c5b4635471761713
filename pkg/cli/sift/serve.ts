import { count } from "../../draw/terminal.js";
import { serve } from "../../node/index.js";
import { Exit, parseFlags, UsageError, wantsJson } from "../command.js";
import { print } from "../print.js";
import { openCatalog, wholeNumber } from "./inputs.js";

export async function serveAction(args: string[]): Promise<Exit> {
  const { values, positionals } = parseFlags(args, {
    port: { type: "string" },
    verified: { type: "string", multiple: true },
    model: { type: "string" },
    format: { type: "string" },
  });
  const [isJson, port] = [wantsJson(values.format), wholeNumber("port", values.port)];
  if (port !== undefined && port > 65_535) throw new UsageError("--port takes a number up to 65535.");
  const [folder, ...others] = positionals;
  if (folder === undefined || others.length > 0) throw new UsageError("Give the one folder to serve.");
  // It goes on serving the files that it started with, whatever happens to the folder.
  const catalog = await openCatalog(folder, { verified: values.verified, model: values.model, keepIndex: false });
  const { url } = await serve(catalog, { port });
  const artifacts = catalog.artifacts.length;
  print(`${isJson ? JSON.stringify({ url, artifacts }) : `Serving ${count(artifacts, "artifact")} at ${url}`}\n`);
  return Exit.Well;
}
