import { render } from "preact";
import { App } from "./app/App.tsx";
import { followAddress } from "./state/address.ts";
import { keepAcrossReloads } from "./state/tab.ts";

await keepAcrossReloads();
await followAddress();
document.body.replaceChildren();
render(<App />, document.body);
