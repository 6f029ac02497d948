import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import which from "which";

const onPath = (name) => which.sync(name, { nothrow: true });

function installed() {
  const candidates = [
    process.env.CHROMIUM_PATH,
    // The headless shell builds no browser window for each context, which halves the processor time.
    ...["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].map(onPath),
    chromium.executablePath(),
  ];
  return candidates.find((path) => path && existsSync(path));
}

/** A Chromium from the setting or the PATH; otherwise Debian's or Playwright's is installed. */
export function findChromium() {
  if (!installed()) {
    const canUseApt = onPath("apt-get") && process.getuid?.() === 0;
    const withApt = "apt-get update && (apt-get install -y chromium-headless-shell || apt-get install -y chromium)";
    execSync(canUseApt ? withApt : "npx playwright install chromium", {
      stdio: "inherit",
    });
  }
  return installed();
}
