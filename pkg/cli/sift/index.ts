import { type Command, dispatch } from "../command.js";
import { installAction } from "./install.js";
import { filter, query } from "./select.js";
import { serveAction } from "./serve.js";

export const siftCommand: Command = {
  summary: "Find what a plan needs, in your own folder or at a broker, and install it",
  help: `Usage: capsift sift query PLAN    --catalog DIR | --broker URL
       capsift sift install PLAN  --catalog DIR | --broker URL
       capsift sift filter [FILE]
       capsift sift serve DIR

PLAN is the plan in quotes, or a file with it or with a sift request. - is standard input.

query     Asks a broker, and shows what is worth taking and what is not.
  --catalog DIR       Rank the skills and capabilities in this folder
  --model NAME|DIR    Rank by meaning too, as with Xenova/all-MiniLM-L6-v2. It needs @huggingface/transformers.
  --broker URL        Ask this broker. It gets CAPSIFT_TOKEN, or CAPSIFT_CLIENT_ID and CAPSIFT_CLIENT_SECRET.
  --stack WORD        A language, framework or service in play
  --verified ID       An artifact of the catalog that you have reviewed

filter    Does the same for a saved reply. These are for query and install too:
  --host HOST         Any host that "capsift check --help" lists
  --budget N          The tokens to spend. The default is 4000, or more if a catalog's best match needs it.
  --min-trust N       From 0 to 100. In a catalog it is a lint score, and does not mean safe.
  --verified-only     Take only what a person has reviewed
  --max-scan-age N    In days
  --type TYPE         Such as skill, plugin or mcp_server
  --allow-source SRC  Such as github.com/acme
  --deny ID           Never take this
  --installed ID      You have this already

install   Writes what query selects, verified, all or nothing. PLAN may also be the JSON of query or filter.
  --dir DIR           The project. The default is the working folder.
  --dry-run           Only show the steps
  --yes               Approve the writes that need it. No command is ever run.
  --force             Replace files that hold something else

serve     Serves a folder as a broker, on this machine only. It takes --verified and --model.
  --port N            The default is any that is free

  --format FORMAT     pretty (the default) or json

--stack, --verified, --type, --allow-source, --deny and --installed can be repeated.
`,
  run: dispatch("sift", { filter, query, install: installAction, serve: serveAction }),
};
