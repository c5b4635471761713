import type { Project } from "#engine";
import type { ProjectReport, Question } from "../engine/generated/types.js";

/** Answers the questions of a project until it has none, and checks it. `look` is a job that may raise more. */
export function runProject(project: Project, answer: (question: Question) => void, look?: () => void): ProjectReport {
  for (;;) {
    look?.();
    const questions: Question[] = JSON.parse(project.questions());
    if (questions.length === 0) return JSON.parse(project.check());
    for (const question of questions) answer(question);
  }
}
