import { WandSparkles } from "lucide-preact";
import { ask } from "../../engine/client.ts";
import { pack } from "../../engine/delta.ts";
import type { CheckAnswer } from "../../engine/jobs/check.ts";
import { withText } from "../../files/changes.ts";
import type { Files } from "../../state/inputs.ts";
import { reportFailure } from "../../state/notice.ts";
import { focusRequests, inputOf, overwrite } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";
import { count } from "../../ui/words.ts";

export function FixAll({ answer }: { answer: CheckAnswer }) {
  if (!answer.reports.some(({ diagnostics }) => diagnostics.some(({ fix }) => fix?.safe))) return null;
  return (
    <Button icon={WandSparkles} label="Apply safe fixes" isPrimary onClick={() => fixAll().catch(reportFailure)} />
  );
}

async function fixAll(): Promise<void> {
  const input = inputOf("check");
  const { fixed, texts } = await ask("fixAll", { ...input, files: pack(input.files) });
  if (inputOf("check").files !== input.files) throw new Error("The text changed meanwhile, so nothing was fixed.");
  if (fixed === 0) throw new Error("None of the fixes could be made.");
  const isFolder = input.openPath !== null;
  const files = input.files.map((file) => {
    const text = texts.get(file.path);
    if (text === undefined) return file;
    return isFolder ? withText(file, text) : { ...file, text };
  });
  const where = isFolder ? ` in ${count(texts.size, "file")}` : "";
  overwrite("check", { files: files as Files }, `Made ${count(fixed, "fix", "fixes")}${where}.`);
  focusRequests.value++;
}
