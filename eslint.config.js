import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

const SOURCE = ["{app,components,lib,sdk}/**/*.{ts,tsx}"];
const TESTS = ["**/*.test.ts"];
const SLOT_MAPPING = "The slot mapping belongs to the blinding, analysis and exports stages alone.";

export default defineConfig(
  globalIgnores([".next", "**/dist", "prisma/client", "next-env.d.ts", "test-results"]),
  js.configs.recommended,
  tseslint.configs.recommended,
  { files: ["**/*.js"], rules: { "no-undef": "off" } },
  { files: ["{app,components}/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  {
    files: SOURCE,
    ignores: TESTS,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // An async function turns a refusal into a rejection, whether or not it awaits.
      "@typescript-eslint/require-await": "off",
    },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }], eqeqeq: "error" } },
  {
    files: SOURCE,
    ignores: [...TESTS, "lib/stages/{blinding,analysis,exports}/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "MemberExpression[property.name='draw']", message: SLOT_MAPPING },
        {
          selector: "TemplateElement[value.raw=/\\b(FROM|JOIN|INTO|TABLE)\\s+draw\\b|candidate_slot/]",
          message: SLOT_MAPPING,
        },
        {
          selector: "Literal[value=/^draw$|\\b(FROM|JOIN|INTO|TABLE)\\s+draw\\b|candidate_slot/]",
          message: SLOT_MAPPING,
        },
      ],
    },
  },
);
