import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["lib/{contracts,rules,stats}/**/*.test.ts", "{sdk/src,test/simulation}/*.test.ts"],
          setupFiles: "test/seed.ts",
        },
      },
      {
        extends: true,
        test: {
          name: "database",
          include: ["lib/{accounts,demo,platform,stages}/**/*.test.ts", "test/{promises,flows}/*.test.ts"],
          globalSetup: "test/cluster.ts",
          setupFiles: ["test/seed.ts", "test/database.ts"],
        },
      },
      { extends: true, test: { name: "server", include: ["test/server/*.test.ts"] } },
      { extends: true, test: { name: "real", include: ["test/real/*.test.ts"] } },
    ],
  },
});
