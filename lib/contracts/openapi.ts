import { z } from "zod";
import { type Content, type Operation, OPERATIONS, SCHEMAS } from "./openapi-operations";

type JsonSchema = z.core.JSONSchema.BaseSchema;

const COMPONENTS = "#/components/schemas/";

const ACCESS = {
  anyone: { description: "Needs no token.", security: [] },
  application: { description: "Takes an ingest key, or an owner's token." },
};

function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return converted;
}

/** A schema's own definitions become components beside it, since a reference is resolved from the document's root. */
function componentsOf([name, schema]: [string, z.ZodType]): [string, JsonSchema][] {
  const moved = JSON.stringify(jsonSchemaOf(schema)).replaceAll('"#/$defs/', `"${COMPONENTS}${name}`);
  const { $defs = {}, ...own } = JSON.parse(moved) as JsonSchema;
  return [[name, own], ...Object.entries($defs).map(([inner, part]): [string, JsonSchema] => [name + inner, part])];
}

function contentOf(content: Content): object {
  if (Array.isArray(content)) return Object.fromEntries(content.map((mediaType) => [mediaType, {}]));
  const mediaType = content === "Problem" ? "application/problem+json" : "application/json";
  return { [mediaType]: { schema: { $ref: COMPONENTS + content } } };
}

function parametersOf(path: string, { query, hasEtag }: Operation): object[] {
  const schema = { type: "string" };
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query) : {};
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
    ...(hasEtag ? [{ name: "If-None-Match", in: "header", schema }] : []),
  ];
}

function describe(tag: string, path: string, operation: Operation): object {
  const { id, summary, caller, body, answer, failure = "Problem", hasEtag } = operation;
  const content = answer ? contentOf(answer) : { "application/json": { schema: { type: "object" } } };
  return {
    operationId: id,
    summary,
    tags: [tag],
    ...(caller && ACCESS[caller]),
    parameters: parametersOf(path, operation),
    ...(body && { requestBody: { required: true, content: contentOf(body) } }),
    responses: {
      200: { description: "Done.", content, ...(hasEtag && { headers: { ETag: { schema: { type: "string" } } } }) },
      ...(hasEtag && { 304: { description: "Nothing has changed." } }),
      default: {
        description: "A refusal or a fault. Send the request again after a 429 or a 503.",
        content: contentOf(failure),
      },
    },
  };
}

export function openApiDocument(url: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, operations] of Object.entries(OPERATIONS)) {
    for (const [route, operation] of Object.entries(operations)) {
      const [method, given] = route.split(" ") as [string, string];
      const path = given.startsWith("/") ? given : `/api/v1/${given}`;
      (paths[path] ??= {})[method.toLowerCase()] = describe(tag, path, operation);
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: "Docket", version: "1", description: "An answer may hold more fields than its schema lists." },
    servers: [{ url }],
    security: [{ bearer: [] }, { apiKey: [] }],
    tags: Object.keys(OPERATIONS).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        apiKey: { type: "apiKey", in: "header", name: "X-API-Key" },
      },
      schemas: Object.fromEntries(Object.entries(SCHEMAS).flatMap(componentsOf)),
    },
  };
}
