import { listFormats } from "capsift";
import { defineConfig } from "vite";
import { notices } from "./build/notices.ts";
import { securityPolicy } from "./build/security-policy.ts";

export default defineConfig({
  // Relative addresses work under any sub-path.
  base: "./",
  plugins: [securityPolicy(), notices()],
  define: { __KIND_TITLES__: Object.fromEntries(listFormats().map(({ kind, title }) => [kind, title])) },
  worker: { format: "es" },
  // The policy allows no data: URLs.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 700 },
  // The linked package and its examples lie above this folder.
  server: { fs: { allow: [".."] } },
});
