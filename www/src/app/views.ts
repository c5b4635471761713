import { Funnel, GitMerge, ListChecks, type LucideIcon, Network, Wrench } from "lucide-preact";
import type { FunctionComponent } from "preact";
import type { View } from "../state/inputs.ts";
import { CheckView } from "../views/check/CheckView.tsx";
import { MergeView } from "../views/merge/MergeView.tsx";
import { ResolveView } from "../views/resolve/ResolveView.tsx";
import { SiftView } from "../views/sift/SiftView.tsx";
import { ToolsView } from "../views/tools/ToolsView.tsx";

export const VIEWS: Record<View, { name: string; Icon: LucideIcon; Page: FunctionComponent }> = {
  check: { name: "Check", Icon: ListChecks, Page: CheckView },
  resolve: { name: "Resolve", Icon: Network, Page: ResolveView },
  merge: { name: "Merge", Icon: GitMerge, Page: MergeView },
  sift: { name: "Sift", Icon: Funnel, Page: SiftView },
  tools: { name: "Tools", Icon: Wrench, Page: ToolsView },
};
