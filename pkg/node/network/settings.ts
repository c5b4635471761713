// What the user's environment says about requests. No value here is ever quoted, since any may hold a secret.

/// <reference path="./netrc.d.ts" />

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { basicOf } from "../../api/http.js";
import { attempt } from "../files.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Every variable that this file reads. */
export const VARIABLES = ["CAPSIFT_AUTH", "NETRC", "http_proxy", "https_proxy", "no_proxy"];

/** As for curl, a name in lower case comes first. */
export const variable = (name: string) => process.env[name] || process.env[name.toUpperCase()] || "";

/** Plain http is private only while it stays on this machine. */
const isPlainLoopback = ({ protocol, hostname }: URL) => protocol === "http:" && LOOPBACK.test(hostname);

export function proxyFor(url: URL): URL | undefined {
  const name = `${url.protocol.slice(0, -1)}_proxy`;
  const value = variable(name).trim();
  if (!value || isPlainLoopback(url) || isExempt(url)) return undefined;
  const proxy = attempt(() => new URL(value.includes("://") ? value : `http://${value}`));
  if (!proxy || !/^https?:$/.test(proxy.protocol))
    throw new Error(`${name.toUpperCase()} is not the http or https address of a proxy`);
  return proxy;
}

/** For a runtime that follows the proxy variables by itself, and so cannot be kept from a proxy. */
export function refuseProxiedLoopback(url: URL): void {
  if (isPlainLoopback(url) && (variable("http_proxy") || variable("all_proxy")) && !isExempt(url))
    throw new Error(`a proxy would see its credentials. Add ${url.hostname} to NO_PROXY`);
}

/** An entry of NO_PROXY is `*`, or a host with its subdomains, on one port or on all. */
function isExempt({ hostname, port, protocol }: URL): boolean {
  const hosts = [
    hostname,
    hostname.replace(/^\[|\]$/g, ""),
    `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`,
  ];
  const entries =
    variable("no_proxy")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return entries.some(
    (entry) => entry === "*" || hosts.some((host) => `.${host}`.endsWith(entry.replace(/^(\*?\.)?/, "."))),
  );
}

/** The `authorization` that the user keeps for the origin of `url`. */
export async function credentialsFor(url: URL): Promise<string | undefined> {
  const token = bearerTokens().get(url.origin);
  if (token) return `Bearer ${token}`;
  // .netrc names no scheme, so a project could otherwise have a password sent in the clear.
  if (url.protocol !== "https:" && !isPlainLoopback(url)) return undefined;
  const text = attempt(() => readFileSync(variable("NETRC") || join(homedir(), ".netrc"), "utf8"));
  if (!text) return undefined;
  const { default: netrc } = await import("netrc");
  // The library takes any "#" for a comment, and knows no `default`, which would give a password to every host.
  const entries = attempt(() => netrc.parse(text.replace(/(?<=\S)#/g, "\0").replace(/^\s*default\s/m, "\nmachine * ")));
  const { login = "", password = "" } = entries?.[url.hostname] ?? {};
  const encoded = (part: string) => encodeURIComponent(part.replaceAll("\0", "#"));
  return basicOf({ username: encoded(login), password: encoded(password) });
}

function bearerTokens(): Map<string, string> {
  const pairs = (variable("CAPSIFT_AUTH").match(/\S+/g) ?? []).map((pair) => {
    const [, origin = "", token] = /^(https?:\/\/[^/=]+)\/?=([!-~]+)$/.exec(pair) ?? [];
    if (!token || !URL.canParse(origin))
      throw new Error(
        "CAPSIFT_AUTH must be ORIGIN=TOKEN pairs parted by spaces, with origins like https://example.com",
      );
    return [new URL(origin).origin, token] as const;
  });
  return new Map(pairs);
}
