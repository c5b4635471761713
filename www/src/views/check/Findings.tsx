import type { Range } from "capsift/slim";
import { useLayoutEffect, useRef } from "preact/hooks";
import { applyFix, reveal } from "../../editor/diagnostics.ts";
import type { CheckAnswer, Guess } from "../../engine/jobs/check.ts";
import { topOf } from "../../files/paths.ts";
import { KIND_NAMES } from "../../formats.ts";
import { edit, focusRequests, turnTo } from "../../state/store.ts";
import { Button } from "../../ui/Button.tsx";
import { Note } from "../../ui/Note.tsx";
import { Section } from "../../ui/Panel.tsx";
import { type ProblemActions, Problems } from "../../ui/Problems.tsx";
import type { DocumentProps } from "./Document.tsx";
import { Elsewhere } from "./Elsewhere.tsx";
import { nameLoneFile } from "./editing.ts";
import { admits, type Filter } from "./filter.ts";
import { SkillFacts } from "./SkillFacts.tsx";

const MOST_MISSED_NAMED = 5;

export function Findings({
  work,
  answer,
  report,
  isCurrent,
  editor,
  filter,
  onUnfilter,
}: DocumentProps & { answer: CheckAnswer; filter: Filter; onUnfilter: () => void }) {
  const { files, openPath } = work.input;
  const top = topOf(files);
  const own = (report?.diagnostics ?? []).filter((one) => admits(filter, openPath ?? "", one));

  // A place in another file can be shown only once the editor has that file.
  const wanted = useRef<{ range: Range | undefined }>(null);
  useLayoutEffect(() => {
    if (wanted.current && editor.current) reveal(editor.current, wanted.current.range);
    wanted.current = null;
  }, [openPath]);

  const here: ProblemActions = {
    reveal: (range) => editor.current && reveal(editor.current, range),
    applyFix: (fix) => isCurrent && editor.current && applyFix(editor.current, fix),
  };
  const revealThere: ProblemActions["reveal"] = (range, source) => {
    wanted.current = { range };
    turnTo(top + source);
  };
  const confirm = (guess: Guess) => {
    if ("kind" in guess) edit("check", guess);
    else nameLoneFile(guess.path);
    focusRequests.value++;
  };

  const { missed, refusal } = answer;
  const isClean = answer.reports.length > 0 && answer.reports.every(({ diagnostics }) => diagnostics.length === 0);
  const isAnyShown = answer.reports.some(({ path, diagnostics }) =>
    diagnostics.some((one) => admits(filter, path, one)),
  );
  return (
    <>
      {refusal && <pre class="refusal">{refusal}</pre>}
      {answer.guesses && (
        <Note text="Hosts go by a file’s name, so the kind is a guess. Check it as:">
          {answer.guesses.map((guess) => {
            const label = "kind" in guess ? KIND_NAMES[guess.kind] : guess.path;
            return <Button key={label} label={label} onClick={() => confirm(guess)} />;
          })}
        </Note>
      )}
      {!isClean && !isAnyShown && answer.reports.length > 0 && (
        <Note text="The filter hides every problem.">
          <Button label="Show everything" onClick={onUnfilter} />
        </Note>
      )}
      {answer.valid && answer.lacksFolder && (
        <Note text="Open its folder to check the folder’s name and the files that this one refers to, as the command line does." />
      )}
      {missed.length > 0 && (
        <Note
          text={`The page does not have what is in ${missed.slice(0, MOST_MISSED_NAMED).join(", ")}${missed.length > MOST_MISSED_NAMED ? " and more" : ""}, so the command line may find more. Open the folder again to read it.`}
        />
      )}
      {openPath !== null && !report && !refusal && (
        <Note text="The open file has no verdict of its own: it is ignored, or of no kind that capsift knows." />
      )}
      {openPath === null ? (
        <Problems diagnostics={own} actions={here} />
      ) : (
        <>
          <Section title="In this file" count={own.length}>
            <Problems diagnostics={own} actions={here} />
          </Section>
          <Elsewhere reports={answer.reports} openPath={openPath} top={top} filter={filter} reveal={revealThere} />
        </>
      )}
      {answer.skill && <SkillFacts skill={answer.skill} />}
      {isClean && (
        <p class="splash">Hover over a key to see what it means, or press Ctrl+Space to see what may be written.</p>
      )}
    </>
  );
}
