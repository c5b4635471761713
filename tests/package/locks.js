export function skill(slug, version, more) {
  return {
    hub_id: "hub",
    slug,
    version,
    commit: "c".repeat(40),
    installed_path: `skills/${slug}`,
    installed_at: "2026-01-01T00:00:00Z",
    ...more,
  };
}

export function lockOf(entries) {
  const skills = Object.fromEntries(entries.map((entry) => [`${entry.hub_id}:${entry.slug}`, entry]));
  return `${JSON.stringify({ version: "1.0", skills }, null, 2)}\n`;
}

/** What an editor leaves after "accept all" for one side. */
export function takeSide(text, side) {
  const hunk = /^<{7,} .*\r?\n([\s\S]*?)(?:^\|{7,}[\s\S]*?)?^={7,}\r?\n([\s\S]*?)^>{7,} .*\r?\n/gm;
  return text.replace(hunk, side === "ours" ? "$1" : "$2");
}
