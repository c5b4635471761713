import { type Command, dispatch } from "../command.js";
import { merge } from "./merge.js";
import { outdated } from "./outdated.js";
import { setup } from "./setup.js";
import { verify } from "./verify.js";

export const lock: Command = {
  summary: "Verify what a lock has installed, list what is outdated, or merge locks",
  help: `Usage: capsift lock setup
       capsift lock merge [FILE | BASE OURS THEIRS] [options]
       capsift lock outdated [FILE] [options]
       capsift lock verify [FILE] [--strict]

setup     Makes git merge locks with capsift in this repository. Each clone needs it once.

merge     Repairs a conflicted lock or capabilities.json, or with no FILE all of them.
          With three files, merges them into OURS.
  --strategy S        auto (the default), strict, or ours or theirs to settle the conflicts
  --ours KEY          Settle this conflict with our side. It can be repeated.
  --theirs KEY        The same with their side
  --marker-size N     The length of conflict markers
  --path PATH         What to call OURS in messages

outdated  Compares a capabilities.lock.json or a skills-lock.json with its sources, or a skills.lock.json with its hubs.
          The default is the one here, or else agentctl's.
  --registry DIR|URL  The registry, if not the one that capabilities.json names
  --hub ALIAS=INDEX   The index of the hub that the lock calls ALIAS. It can be repeated.

verify    Compares what is installed with a lock of any kind. The default is each one here.
  --strict            Changes nothing, since a skill that differs from its hash always fails

  --format FORMAT     pretty (the default) or json
`,
  run: dispatch("lock", { setup, merge, outdated, verify }),
};
