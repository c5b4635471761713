import { render } from "preact";
import { App } from "./app/App.tsx";
import { followAddress } from "./state/address.ts";
import { keepAcrossReloads } from "./state/session.ts";

keepAcrossReloads();
await followAddress();
document.body.replaceChildren();
render(<App />, document.body);
