import { BookOpen, Moon, Sun } from "lucide-preact";
import { currentView } from "../state/store.ts";
import { Button } from "../ui/Button.tsx";
import logo from "./logo.svg";
import { Share } from "./Share.tsx";
import { isDark, toggleTheme } from "./theme.ts";
import { VIEWS } from "./views.ts";

export function Header() {
  return (
    <header class="masthead">
      <p class="brand">
        <img src={logo} alt="" width={26} height={26} />
        <strong>capsift</strong> <span>playground</span>
      </p>
      <nav aria-label="Jobs">
        {Object.entries(VIEWS).map(([view, { name, Icon }]) => (
          <a key={view} href={`#${view}`} aria-current={view === currentView.value ? "page" : undefined}>
            <Icon size={16} aria-hidden />
            {name}
          </a>
        ))}
      </nav>
      <div class="tools">
        <a class="button docs" href="docs/index.html" target="_blank" rel="noopener">
          <BookOpen size={15} aria-hidden />
          <span>Docs</span>
        </a>
        <Button
          icon={isDark.value ? Sun : Moon}
          label={`Use the ${isDark.value ? "light" : "dark"} theme`}
          isCompact
          onClick={toggleTheme}
        />
        <Share />
      </div>
    </header>
  );
}
