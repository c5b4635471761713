import { File } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { nameOf } from "../../files/paths.ts";
import { turnTo } from "../../state/store.ts";
import { type Tone, ToneIcon } from "../../ui/Verdict.tsx";

interface Props {
  path: string;
  top: string;
  isOpen: boolean;
  /** Absent if the file has no report. */
  tone?: Tone;
  problems?: number;
  mark?: "new" | "changed";
}

/** A keystroke changes one row at most, so the others are not drawn again. */
export function FileRow({ path, top, isOpen, tone, problems, mark }: Props) {
  return useMemo(
    () => (
      <li>
        <button type="button" title={path} aria-current={isOpen} onClick={() => turnTo(path)}>
          {tone ? <ToneIcon tone={tone} /> : <File size={16} aria-hidden />}
          <span class="file-name">
            {nameOf(path)} <small>{path.slice(top.length, path.lastIndexOf("/") + 1)}</small>
          </span>
          {mark && (
            <span class="badge" data-tone="info">
              {mark}
            </span>
          )}
          {!!problems && <span class="count">{problems}</span>}
        </button>
      </li>
    ),
    [path, top, isOpen, tone, problems, mark],
  );
}
