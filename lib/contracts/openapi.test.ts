import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import { openApiDocument } from "./openapi";

const document = openApiDocument("https://docket.example");
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, route: `${method.toUpperCase()} ${path}` })),
);

/** Each method that a route file exports. A file under `[action]` serves one path for each case of its switch. */
function routesOf(file) {
  const source = readFileSync(`app/${file}`, "utf8");
  const methods = source.match(/(?<=export (const|(async )?function) | as )(GET|POST|PUT|PATCH|DELETE)\b/g);
  const path = `/${dirname(file)}`.replace("[...nextauth]", "[step]").replace(/\[(\w+)\]/g, "{$1}");
  const actions = path.endsWith("{action}") ? source.match(/(?<=case ")[\w-]+/g) : [""];
  return methods.flatMap((method) => actions.map((action) => `${method} ${path.replace("{action}", action)}`));
}

test("the document lists every route, and no other", () => {
  const files = readdirSync("app", { recursive: true }).filter((file) => /(^|\/)route\.tsx?$/.test(file));
  expect(operations.map(({ route }) => route).sort(), "Edit openapi-operations.ts").toEqual(
    files.flatMap(routesOf).sort(),
  );
});

test("it is valid OpenAPI 3.1, its references resolve, and no two operations share an id", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  expect(
    validator.resolveRefs().paths["/api/v1/events"].post.requestBody.content["application/json"].schema,
  ).toMatchObject({
    properties: { events: { maxItems: 10_000, items: { oneOf: expect.any(Array) } } },
  });
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
});
