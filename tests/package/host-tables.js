// The manual's tables of hosts. Each cell is read from the engine's table, or is the engine's answer to a probe.

import { listHosts, validate } from "capsift";
import { SkillSet } from "#engine";

export const code = (...words) => words.map((word) => `\`${word}\``).join(", ");

const SHARED_FOLDER = ".agents/skills";

const skillText = (...keys) => `---\n${keys.join("\n")}\n---\nSort them.\n`;
const [NAME, DESCRIPTION] = ["name: tidy", "description: Sorts receipts."];

/** The folders that a host searches when it is started in /top/cwd, from the top of `within`. */
function searchedBy(host, within, machine = {}) {
  const whole = { ancestors: ["/top/cwd", "/top"], isInRepository: true, home: "/home", ...machine };
  return JSON.parse(new SkillSet(JSON.stringify(host)).search(JSON.stringify(whole)))
    .filter(({ path, name }) => (within === "/home" ? path.startsWith("/home/") : path === `${within}/${name}`))
    .map(({ path }) => path.slice(within.length + 1));
}

function parentsOf(host) {
  const above = searchedBy(host, "/top");
  if (above.length === 0) return "No";
  if (searchedBy(host, "/top", { isInRepository: false }).length === 0) return "Only in a repository";
  return above.length === searchedBy(host, "/top/cwd").length ? "Yes" : `Only for ${code(...above)}`;
}

function homeVariableOf(host) {
  const variable = new SkillSet(JSON.stringify(host)).homeVariable();
  return variable ? code(variable) : "";
}

/** Whether a host finds the last of these files in one of its folders of skills. */
function finds(host, folder, ...files) {
  const found = files.map((file) => ({ ...file, fullPath: `/${folder}/${file.path}` }));
  const set = new SkillSet(JSON.stringify(host));
  const read = (at) => Buffer.from(skillText(at === files.length - 1 ? NAME : "name: outer", DESCRIPTION));
  set.addFolder(JSON.stringify({ path: `/${folder}`, name: folder, scope: "project" }), JSON.stringify(found), read);
  return JSON.parse(set.list()).some(({ path }) => path === found.at(-1).fullPath);
}

const PLACES = {
  "`NAME/SKILL.md`": [{ path: "tidy/SKILL.md" }],
  "`GROUP/NAME/SKILL.md`": [{ path: "group/tidy/SKILL.md" }],
  "Seven folders down": [{ path: "a/b/c/d/e/f/tidy/SKILL.md" }],
  "Inside another skill": [{ path: "outer/SKILL.md" }, { path: "outer/tidy/SKILL.md" }],
  "Below a dot folder": [{ path: ".group/tidy/SKILL.md" }],
  "Below `node_modules`": [{ path: "node_modules/tidy/SKILL.md" }],
  "A `SKILL.md` that is a link": [{ path: "tidy/SKILL.md", isLink: true }],
  "A lone `NAME.md`": [{ path: "tidy.md" }],
  "A lone `GROUP/NAME.md`": [{ path: "group/tidy.md" }],
};

/** The host's name if it finds the files in all its folders, and with those folders if in only some. */
function finderOf({ host, skills, borrows }, files) {
  const folders = [...skills, ...borrows];
  const found = folders.filter((folder) => finds(host, folder, ...files));
  if (found.length === 0) return [];
  return [found.length === folders.length ? code(host) : `${code(host)} (in ${code(...found)})`];
}

const BREACHES = {
  "A name unlike its folder's": [skillText("name: other", DESCRIPTION)],
  "A name with capitals, `_` or spaces": [skillText("name: Tidy_my receipts", DESCRIPTION), "Tidy_my receipts"],
  "A name of over 64 characters": [skillText(`name: ${"a".repeat(65)}`, DESCRIPTION), "a".repeat(65)],
  "No name": [skillText(DESCRIPTION)],
  "No description": [skillText(NAME)],
  "A description of over 1,024 characters": [skillText(NAME, `description: ${"Sorts. ".repeat(150)}`)],
  "A value with `: ` and no quotes": [skillText(NAME, "description: Sorts this: receipts.")],
  "No frontmatter": ["Sort them.\n"],
};

const SERVER_KEYS = ["mcpServers", "servers", "mcp_servers", "mcp"];
const VARIABLES = [`\${NAME}`, `\${env:NAME}`, `\${input:ID}`, "{env:NAME}"];

/** Whether the engine says that a server under this key has a variable that its host does not fill in. */
function isLeftAsText([path, kind], key, variable) {
  const url = `https://example.com/${variable}`;
  const text = path.endsWith(".toml") ? `[${key}.a]\nurl = "${url}"` : JSON.stringify({ [key]: { a: { url } } });
  const report = validate(text, { path });
  return report.kind === kind && report.diagnostics.some(({ message }) => message.includes("does not fill in"));
}

/** No host fills in every form, so a file has servers under the key where one of them is reported. */
function serversOf({ title, files }) {
  const keyIn = (file) => SERVER_KEYS.find((key) => VARIABLES.some((one) => isLeftAsText(file, key, one)));
  const own = files.filter((file) => !file[0].includes("plugin") && keyIn(file));
  if (own.length === 0) return [];
  const filled = VARIABLES.filter((one) => !isLeftAsText(own[0], keyIn(own[0]), one));
  return [[title, code(...own.map(([path]) => path)), code(keyIn(own[0])), code(...filled) || "None"]];
}

const namesOf = (names) => (names.length === listHosts().length ? "All" : names.join(", "));

/** Each gives its heading, and then its rows. */
export const HOST_TABLES = {
  hosts: () => [
    ["`--host`", "Host", "Its folders of skills", "Also reads, in a project"],
    ...listHosts().map(({ host, title, skills }) => [
      code(host),
      title,
      code(...skills),
      code(...searchedBy(host, "/top/cwd").filter((folder) => !skills.includes(folder))),
    ]),
  ],
  "places of skills": () => [
    ["A skill's place in a folder of skills", "Found by"],
    ...Object.entries(PLACES).map(([place, files]) => [
      place,
      namesOf(listHosts().flatMap((profile) => finderOf(profile, files))),
    ]),
  ],
  "breaches of the standard": () => [
    ["A skill with", "Is loaded anyway by"],
    ...Object.entries(BREACHES).map(([breach, [text, folder = "tidy"]]) => {
      const path = `${SHARED_FOLDER}/${folder}/SKILL.md`;
      const lenient = listHosts().filter(({ host }) => validate(text, { path, hosts: [host] }).valid);
      return [breach, namesOf(lenient.map(({ host }) => code(host)))];
    }),
  ],
  "files of hosts": () => [
    ["Host", "Paths", "Kind"],
    ...listHosts().flatMap(({ title, files }) =>
      [...new Set(files.map(([, kind]) => kind))].map((kind) => [
        title,
        code(...files.filter(([, own]) => own === kind).map(([path]) => path)),
        code(kind),
      ]),
    ),
  ],
  "servers of hosts": () => [
    ["Host", "File", "Servers go under", "Variables that it fills in"],
    ...listHosts().flatMap(serversOf),
  ],
  "searches of hosts": () => [
    ["`host`", "Searches the folders above `cwd`", "In the home folder", "Moved by"],
    ...listHosts().map(({ host }) => [
      code(host),
      parentsOf(host),
      code(...searchedBy(host, "/home")),
      homeVariableOf(host),
    ]),
  ],
};
