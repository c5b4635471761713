import { listFormats } from "capsift";
import { defineConfig } from "vite";
import { commandLine } from "./build/command-line.ts";
import { manual } from "./build/manual.ts";
import { notices } from "./build/notices.ts";
import { securityPolicy } from "./build/security-policy.ts";

export default defineConfig({
  // Relative addresses work under any sub-path.
  base: "./",
  plugins: [securityPolicy(), notices(), manual(), commandLine()],
  define: { __FORMATS__: listFormats() },
  worker: { format: "es", plugins: () => [commandLine()] },
  // The copy whose licence goes into the notices.
  resolve: { dedupe: ["ignore"] },
  // The policy allows no data: URLs.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 700 },
  // The linked package and its examples lie above this folder.
  server: { fs: { allow: [".."] } },
});
