// Runs `web-ext lint` on the extension as Firefox gets it from the status page.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import webExt from "web-ext";

const read = (name) => JSON.parse(readFileSync(join("extension", name), "utf8"));
const merged = Object.entries({ ...read("manifest.json"), ...read("manifest.firefox.json") });
const manifest = Object.fromEntries(merged.filter(([, value]) => value !== null));

const sourceDir = mkdtempSync(join(tmpdir(), "localguard-"));
try {
  cpSync("extension", sourceDir, { recursive: true });
  writeFileSync(join(sourceDir, "manifest.json"), JSON.stringify(manifest, null, 2));
  const { errors } = await webExt.cmd.lint({ sourceDir, output: "text" }, { shouldExitProgram: false });
  process.exitCode = errors.length > 0 ? 1 : 0;
} finally {
  rmSync(sourceDir, { recursive: true });
}
