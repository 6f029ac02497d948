const COMPUTING = "^lib/(stats/|stages/analysis/|rules/(recommend|boundaries|quality/))";

const forbid = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    forbid("no-cycles", {}, { circular: true }),
    forbid("no-unresolved-import", {}, { couldNotResolve: true }),

    // Imports run one way: entry points and app → stages, accounts → rules, platform → stats → contracts.
    forbid("contracts-stand-alone", { path: "^lib/contracts/" }, { path: "^lib/(?!contracts/)" }),
    forbid("stats-are-pure", { path: "^lib/stats/" }, { path: "^(lib/(?!stats/|contracts/)|prisma/)" }),
    forbid("rules-are-pure", { path: "^lib/rules/" }, { path: "^(lib/(?!rules/|stats/|contracts/)|prisma/)" }),
    forbid("platform-knows-no-product", { path: "^lib/platform/" }, { path: "^lib/(?!platform/|contracts/)" }),
    forbid("accounts-know-no-stage", { path: "^lib/accounts/" }, { path: "^lib/stages/" }),
    forbid(
      "stages-meet-only-in-lifecycle",
      { path: "^lib/stages/([^/]+)/" },
      { path: "^lib/(stages|accounts)/", pathNot: "^lib/stages/($1|lifecycle)/" },
    ),
    forbid(
      "entry-points-are-not-imported",
      { pathNot: "^lib/(cli|worker|demo)/" },
      { path: "^lib/(cli|worker|demo)/" },
    ),
    forbid("lib-knows-no-page", { path: "^lib/" }, { path: "^(app|components)/" }),
    forbid("components-use-contracts-only", { path: "^components/" }, { path: "^(app/|prisma/|lib/(?!contracts/))" }),
    forbid("ui-knows-no-product", { path: "^components/ui/" }, { path: "^(lib/|components/(?!ui/))" }),

    // The SDK runs inside other people's applications, on any JavaScript runtime.
    forbid("sdk-stands-alone", { path: "^sdk/" }, { pathNot: "^sdk/" }),

    // A result is computed once.
    forbid(
      "only-the-worker-analyses",
      { path: "^app/" },
      { path: "^lib/stages/(analysis|blinding)/", reachable: true },
    ),
    forbid(
      "results-compute-nothing",
      { path: "^(app/.*/records?/|components/results/|lib/stages/results/)" },
      { path: COMPUTING, reachable: true },
    ),

    forbid("only-the-worker-calls-models", { path: "^app/" }, { path: "^lib/stages/judge/", reachable: true }),

    // Reviewers are blind.
    forbid(
      "review-knows-slots-only",
      { path: "^(app/.*/review/|components/review/|lib/stages/review/)" },
      {
        path: "^lib/(rules/blinding/|stages/(blinding/|analysis/|checks/|exports/|judge/|lifecycle/population))",
        reachable: true,
      },
    ),
  ],
  options: {
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
    exclude: { path: "\\.test\\.ts$" },
    doNotFollow: { path: "node_modules|^prisma/client" },
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "require", "node", "default", "types"],
      mainFields: ["module", "main", "types"],
    },
  },
};
