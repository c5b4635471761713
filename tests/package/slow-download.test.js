// This has a process of its own, since it mocks the clock. A mocked `clearTimeout` leaves the real timers of earlier
// connections running, and undici throws when one fires for a connection that has been collected.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fetchResource } from "capsift/node";
import { sha256 } from "./installing.js";
import { listen } from "./servers.js";
import { folderWith } from "./support.js";

test("a download that makes progress outlasts its timeout", async (t) => {
  const [part, whole] = [Buffer.alloc(2 ** 15), Buffer.alloc(2 ** 17)];
  let reply;
  const { url } = await listen(t, (_, response) => {
    reply = response;
    reply.write(part);
  });
  process.env.CAPSIFT_CACHE = folderWith(t);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const onBytes = (received) => {
    if (received % part.length > 0) return;
    t.mock.timers.tick(20_000);
    if (received < whole.length) reply.write(part);
    else reply.end();
  };
  const file = await fetchResource({ sources: [url], size: whole.length, sha256: sha256(whole) }, { onBytes });
  assert.deepEqual(readFileSync(file), whole);
});
