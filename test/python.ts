import { spawnSync } from "node:child_process";
import which from "which";

const works = () => spawnSync("python3", ["-c", "import sys, json; assert sys.version_info >= (3, 8)"]).status === 0;

/** Whether Python 3.8 or later is on the PATH. Debian's is installed where that needs no password. */
export function hasPython() {
  if (works()) return true;
  if (which.sync("apt-get", { nothrow: true }) && process.getuid?.() === 0)
    spawnSync("apt-get update && apt-get install -y python3", { shell: true, stdio: "inherit" });
  return works();
}
