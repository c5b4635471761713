import { carriesFiles } from "../files/useDrop.ts";
import { currentView } from "../state/store.ts";
import { Header } from "./Header.tsx";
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
      <Page />
      <footer>
        <p>The engine runs in this tab, as WebAssembly. Your files never leave the browser.</p>
        <a href="licenses.txt">Licences</a>
      </footer>
      <Toast />
    </div>
  );
}
