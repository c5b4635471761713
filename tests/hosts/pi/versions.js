// What differs between the two Pis that capsift is tested with. The newest needs Node 22 or Bun.

import { fileURLToPath } from "node:url";

const installed = (path) => new URL(`../node_modules/${path}`, import.meta.url);
export const IS_NEWEST = Boolean(process.versions.bun);
const PACKAGE = IS_NEWEST ? "pi-newest" : "@earendil-works/pi-coding-agent";

export const pi = await import(PACKAGE);
export const ai = await import(
  installed(`${IS_NEWEST ? "pi-newest/node_modules/" : ""}@earendil-works/pi-ai/dist/index.js`).href
);
export const CLI = fileURLToPath(installed(`${PACKAGE}/dist/cli.js`));

/** A model that is a script, and the options with which a session uses it. */
export async function scriptedModel(t, agentDir) {
  const provider = IS_NEWEST ? ai.fauxProvider() : ai.registerFauxProvider();
  const model = provider.getModel();
  if (IS_NEWEST) {
    const modelRuntime = await pi.ModelRuntime.create({ authPath: `${agentDir}/auth.json`, modelsPath: null });
    modelRuntime.registerNativeProvider(provider.provider);
    return { provider, options: { model, modelRuntime } };
  }
  const authStorage = pi.AuthStorage.inMemory();
  authStorage.setRuntimeApiKey(model.provider, "unused");
  t.after(() => provider.unregister());
  return { provider, options: { model, authStorage } };
}
