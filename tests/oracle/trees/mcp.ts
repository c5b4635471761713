// Files of MCP servers: each host's own form, spoilt, and the forms and files of the others.

import { stringify } from "smol-toml";
import { HOSTS, type Host, type Tree } from "../tree.js";

type Server = Record<string, unknown>;

/** No name under .invalid exists, and no host is asked to connect. */
const URL = "https://mcp.invalid/notes";
const [PROGRAM, ARGUMENT, VARIABLE] = ["notes-server", "--quiet", "NOTES_FOLDER"];
const LOCAL = { command: PROGRAM, args: [ARGUMENT], env: { [VARIABLE]: "notes" } };
const OPENCODE_LOCAL = { type: "local", command: [PROGRAM, ARGUMENT], environment: LOCAL.env };

const FORMS: Record<Host, { path: string; key: string; local: Server; remote: Server }> = {
  "claude-code": { path: ".mcp.json", key: "mcpServers", local: LOCAL, remote: { type: "http", url: URL } },
  codex: { path: ".codex/config.toml", key: "mcp_servers", local: LOCAL, remote: { url: URL } },
  copilot: { path: ".github/mcp.json", key: "mcpServers", local: LOCAL, remote: { type: "http", url: URL } },
  opencode: { path: "opencode.json", key: "mcp", local: OPENCODE_LOCAL, remote: { type: "remote", url: URL } },
  pi: { path: ".pi/mcp.json", key: "mcpServers", local: LOCAL, remote: { url: URL } },
};

export function mcpTrees(): Tree[] {
  return HOSTS.flatMap((host) => {
    const { path, key, local, remote } = FORMS[host];
    const isToml = path.endsWith(".toml");
    const print = (value: Server) => (isToml ? stringify(value) : JSON.stringify(value, null, 2));
    const file = (server: Server) => print({ [key]: { notes: server } });
    const variables = host === "opencode" ? "environment" : "env";
    const texts: Record<string, string> = {
      "a local server": file(local),
      "a remote server": file(remote),
      "a url with no type": file({ url: URL }),
      ...Object.fromEntries(["stdio", "local"].map((type) => [`type ${type}`, file({ ...local, type })])),
      ...Object.fromEntries(
        ["sse", "streamable-http", "grpc"].map((type) => [`type ${type}`, file({ ...remote, type })]),
      ),
      "another host's local server": file(host === "opencode" ? LOCAL : OPENCODE_LOCAL),
      "no command": file({ ...local, command: undefined }),
      "args as text": file({ ...local, command: PROGRAM, args: ARGUMENT }),
      "a variable that is a number": file({ ...local, [variables]: { [VARIABLE]: 7 } }),
      "timeout as text": file({ ...local, timeout: "5" }),
      "an unknown key": file({ ...local, note: "Ours." }),
      "a command and a url": file({ ...local, url: "https://mcp.invalid/other" }),
      'under "servers"': print({ servers: { notes: local } }),
      "under no key": print({ notes: local }),
      "a comment": `${isToml ? "#" : "//"} Ours.\n${file(local)}`,
      "a byte order mark": `\ufeff${file(local)}`,
      "cut short": file(local).trimEnd().slice(0, -1),
    };
    const tree = (label: string, path: string, text: string): Tree => ({
      host,
      subject: "mcp",
      label,
      files: { [path]: text },
      markers: [PROGRAM, ARGUMENT, VARIABLE, URL].filter((word) => text.includes(word)),
    });
    const elsewhere = [".mcp.json", ".claude/mcp.json"].filter((other) => other !== path);
    // One host's spoilt form is another's own.
    const distinct = Object.entries(texts).filter(([, text], index) => Object.values(texts).indexOf(text) === index);
    return [
      ...distinct.map(([label, text]) => tree(label, path, text)),
      ...elsewhere.map((other) => tree(`in ${other}`, other, JSON.stringify({ mcpServers: { notes: LOCAL } }))),
    ];
  });
}
