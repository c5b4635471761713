// All that only the Tools view needs. It is imported when that view is opened.

import wasm from "capsift/capsift-tools.wasm?url";
import { init } from "capsift/tools/slim";

export { checkTools, createToolGuard, formatForModel } from "capsift/tools/slim";

export const start = () => init(wasm);
