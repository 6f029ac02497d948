import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const scratchFolder = () => mkdtempSync(join(tmpdir(), "docket-test-"));
