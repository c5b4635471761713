import { type Command, dispatch } from "../command.js";
import { merge } from "./merge.js";
import { outdated } from "./outdated.js";
import { setup } from "./setup.js";

export const lock: Command = {
  summary: "Merge lock files, have git do so, or list outdated skills",
  help: `Usage: capsift lock setup
       capsift lock merge [FILE | BASE OURS THEIRS] [options]
       capsift lock outdated [FILE] --hub ALIAS=FILE|URL...

setup     Makes git merge locks with capsift in this repository. Each clone needs it once.

merge     Repairs a conflicted lock, or with no FILE all of them. With three files, merges them into OURS.
  --strategy S        auto (the default), strict, or ours or theirs to settle the conflicts
  --ours KEY          Settle this conflict with our side. It can be repeated.
  --theirs KEY        The same with their side
  --marker-size N     The length of conflict markers
  --path PATH         What to call OURS in messages

outdated  Compares a skills.lock.json with its hubs. The default is the one here, or else agentctl's.
  --hub ALIAS=INDEX   The index of the hub that the lock calls ALIAS. It can be repeated.

  --format FORMAT     pretty (the default) or json
`,
  run: dispatch("lock", { setup, merge, outdated }),
};
