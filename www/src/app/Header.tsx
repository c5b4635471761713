import { Link, Moon, Sun } from "lucide-preact";
import { shareAddress } from "../state/address.ts";
import { notice, reportFailure } from "../state/notice.ts";
import { currentView } from "../state/store.ts";
import { Button } from "../ui/Button.tsx";
import logo from "./logo.svg";
import { isDark, toggleTheme } from "./theme.ts";
import { VIEWS } from "./views.ts";

async function share() {
  const link = await shareAddress();
  try {
    await navigator.clipboard.writeText(link);
    notice.value = { message: "Copied a link. Whoever has it can read this view’s input." };
  } catch {
    notice.value = { message: "The link is in the address bar. Whoever has it can read this view’s input." };
  }
}

export function Header() {
  return (
    <header class="masthead">
      <p class="brand">
        <img src={logo} alt="" width={26} height={26} />
        <strong>capsift</strong> playground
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
        <Button
          icon={isDark.value ? Sun : Moon}
          label={`Use the ${isDark.value ? "light" : "dark"} theme`}
          isCompact
          onClick={toggleTheme}
        />
        <Button icon={Link} label="Share" onClick={() => share().catch(reportFailure)} />
      </div>
    </header>
  );
}
