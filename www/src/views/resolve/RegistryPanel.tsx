import type { Diagnostic } from "capsift/slim";
import { X } from "lucide-preact";
import { InputPanel } from "../../editor/InputPanel.tsx";
import { ask } from "../../engine/client.ts";
import { hasContent } from "../../files/paths.ts";
import type { OnFiles } from "../../files/pick.ts";
import { focusRequests, inputOf, overwrite } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";
import { List, Row } from "../../ui/List.tsx";
import { count } from "../../ui/words.ts";

const openMany: OnFiles = async (picked) => {
  // A folder with a capability.json is one capability, and the rest of it is not read. Picked files are not one folder.
  const apart = picked.map((file, at) =>
    file.path === "capability.json" ? { ...file, path: `${at + 1}/${file.path}` } : file,
  );
  const registryFiles = (await ask("readRegistry", apart)).filter(hasContent);
  if (registryFiles.length === 0) throw new Error("There is no JSON file among those, so the registry is as it was.");
  overwrite(
    "resolve",
    { registry: "", registryFiles },
    `Opened ${count(registryFiles.length, "file")} as the registry.`,
  );
};

function close() {
  overwrite("resolve", { registryFiles: [] }, "Closed the registry’s files.");
  focusRequests.value++;
}

/** A text of manifests, or the files of a folder. */
export function RegistryPanel({ diagnostics }: { diagnostics?: Diagnostic[] }) {
  const files = inputOf("resolve").registryFiles;
  const hasFiles = files.length > 0;
  return (
    <InputPanel
      view="resolve"
      field="registry"
      title="Registry"
      caption={hasFiles ? count(files.length, "file") : "The manifests to choose from"}
      hint="Paste a list of capability manifests, or drop a folder of them."
      diagnostics={diagnostics}
      onMany={openMany}
      actions={hasFiles && <Button icon={X} label="Close these files" isCompact onClick={close} />}
    >
      {hasFiles && (
        <List items={files} isScrolled>
          {({ path }) => <Row key={path} name={path} />}
        </List>
      )}
    </InputPanel>
  );
}
