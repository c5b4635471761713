import type { Diagnostic, Fix, Range } from "capsift/slim";
import { ChevronRight, WandSparkles } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button } from "./Button.tsx";
import { List } from "./List.tsx";
import { Prose } from "./Prose.tsx";
import { Rule } from "./Rule.tsx";
import { gravestFirst } from "./tally.ts";
import { ToneIcon } from "./Verdict.tsx";
import "./problems.css";

type Finding = Diagnostic & { source?: string };

/** For problems whose text is in an editor. */
export interface ProblemActions {
  reveal: (range: Range | undefined, source?: string) => void;
  /** Without it fixes are not offered. */
  applyFix?: (fix: Fix, source?: string) => void;
}

export function Problems({ diagnostics, actions }: { diagnostics: Finding[]; actions?: ProblemActions }) {
  return (
    <List items={gravestFirst(diagnostics)}>
      {(finding, index) => <Problem key={`${index} ${finding.code}`} finding={finding} actions={actions} />}
    </List>
  );
}

function Problem({ finding, actions }: { finding: Finding; actions?: ProblemActions }) {
  const { severity, code, help, related = [], fix, source } = finding;
  const [isExplained, setIsExplained] = useState(false);
  return (
    <li class="problem">
      <ToneIcon tone={severity} />
      <div>
        <Statement {...finding} source={source} actions={actions} />
        {help && (
          <p class="help">
            <Prose text={help} />
          </p>
        )}
        {related.map((note) => (
          <div class="help" key={note.pointer}>
            <Statement {...note} source={source} actions={actions} />
          </div>
        ))}
        <div class="problem-actions">
          {fix && actions?.applyFix && (
            <Button icon={WandSparkles} label={fix.title} onClick={() => actions.applyFix?.(fix, source)} />
          )}
          <button
            type="button"
            class="rule-code"
            aria-expanded={isExplained}
            onClick={() => setIsExplained(!isExplained)}
          >
            <span class="unseen">Explain </span>
            <code>{code}</code>
            <ChevronRight size={13} aria-hidden />
          </button>
        </div>
        {isExplained && <Rule code={code} />}
      </div>
    </li>
  );
}

function Statement({
  message,
  range,
  source,
  actions,
}: Pick<Finding, "message" | "range" | "source"> & { actions?: ProblemActions }) {
  const place = [source, range && `${range.start.line + 1}:${range.start.character + 1}`].filter(Boolean).join(" ");
  const content = (
    <>
      <span>
        <Prose text={message} />
      </span>{" "}
      <code>{place}</code>
    </>
  );
  const look = source?.includes("/") ? "statement stacked" : "statement";
  if (!actions) return <p class={look}>{content}</p>;
  return (
    <button type="button" class={look} onClick={() => actions.reveal(range, source)}>
      {content}
    </button>
  );
}
