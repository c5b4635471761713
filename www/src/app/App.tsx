import { carriesFiles } from "../files/useDrop.ts";
import { currentView } from "../state/store.ts";
import { Header } from "./Header.tsx";
import { SavingAlert, SavingState } from "./Saving.tsx";
import { Toast } from "./Toast.tsx";
import { VIEWS } from "./views.ts";
import "./app.css";

/** A file that misses its panel would otherwise take the place of the page. */
function holdFiles(event: DragEvent) {
  if (carriesFiles(event)) event.preventDefault();
}

export function App() {
  const { Page } = VIEWS[currentView.value];
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The handlers only cancel what the browser would do.
    <div class="app" onDragOver={holdFiles} onDrop={holdFiles}>
      <Header />
      <aside class="about" aria-label="About capsift">
        capsift checks the files that tell an AI agent what it may load and do: skills, plugins, capabilities, locks and
        tools. This page gives the same answers as its{" "}
        <a href="docs/cli.html" target="_blank" rel="noopener">
          command line
        </a>
        .
      </aside>
      <SavingAlert />
      <Page />
      <footer>
        <p>The engine runs in this tab, as WebAssembly. Your files never leave the browser.</p>
        <SavingState />
        <a href="licenses.txt">Licences</a>
      </footer>
      <Toast />
    </div>
  );
}
