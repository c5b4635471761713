import type { Kind } from "capsift/slim";

export const KIND_NAMES: Record<Kind, string> = {
  "agent-skill": "Agent Skill",
  "rasa-skill": "Rasa skill",
  capability: "Capability manifest",
  "agent-spec": "Agent spec",
  "capability-lock": "Capability lock",
  "skills-lock": "Skills lock",
  "vercel-lock": "Skills CLI lock",
  "hub-index": "Hub index",
  "sift-request": "Sift request",
  "sift-manifest": "Sift reply",
  "sift-install-request": "Install request",
  "sift-install-response": "Install response",
};
