// Names the best skills for each request, if the user has asked for that.

import type { Message } from "./host.js";
import type { OwnSkills } from "./own-skills.js";

const MOST_NAMED = 3;

/** It is a message, since a change to the system prompt would cost the provider's cache. */
export async function suggest(skills: OwnSkills, prompt: string): Promise<{ message: Message } | undefined> {
  // Pi has put a skill that the user called for into the prompt already.
  if (!/^(1|true|yes|on)$/i.test(process.env.CAPSIFT_SUGGEST?.trim() ?? "") || prompt.startsWith("<skill ")) return;
  const { picked } = await skills.pick(prompt, MOST_NAMED);
  if (picked.length === 0) return;
  const names = picked.map(({ name }) => JSON.stringify(name)).join(", ");
  const content = `Of your skills, these may suit this request, the best first: ${names}.`;
  return { message: { customType: "capsift", content, display: true } };
}
