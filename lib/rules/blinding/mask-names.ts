import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Json } from "@/lib/contracts/review";
import { isObject } from "../json";

const MASK = "[masked]";

const NAMING_KEY = /model|provider|vendor|deployment|variant|bundle|^name$/i;

/** Stand-ins that an answer uses in their everyday sense. Masking them would mangle it and hide nothing. */
const EVERYDAY_WORD =
  /^(current|next|new|old|latest|default|stable|small|large|fast|base|baseline|production|candidate|control|treatment)$/i;

/** A model asked who it is gives its family or its maker, and rarely the id that it is called by. */
const FAMILIES = [
  ["gpt", "chatgpt", "openai"],
  ["claude", "anthropic"],
  ["gemini", "gemma", "deepmind"],
  ["llama"],
  ["mistral", "mixtral"],
  ["qwen"],
  ["deepseek"],
  ["grok", "xai"],
];

/** What may follow a family's name. By themselves these are everyday words, such as a haiku that was asked for. */
const EDITION = String.raw`(?:[- ]?\d[a-z0-9]*(?:[.-][a-z0-9]+)*)?(?:[- ](?:sonnet|opus|haiku)(?:[- ]\d+(?:\.\d+)?)?)?`;

const PROVIDER_ID = String.raw`(?:chatcmpl-|(?:msg|resp|call|toolu|fc|fp)_)(?=[a-z]*\d)[a-z0-9]{8,}`;

function namesIn(value: Json, isName: boolean): string[] {
  if (typeof value === "string") return isName ? [value.trim()] : [];
  if (Array.isArray(value)) return value.flatMap((item) => namesIn(item, isName));
  return isObject(value) ? Object.entries(value).flatMap(([key, inner]) => namesIn(inner, NAMING_KEY.test(key))) : [];
}

/** Hides the names of both configurations, alike on both sides, so that a mask says nothing about its side. */
export function nameMasker({ production, candidate }: ShadowDefinition): (text: string) => string {
  const names = namesIn([production.config, candidate.config], false)
    .filter((name) => name.length > 1 && /\p{L}/u.test(name) && !EVERYDAY_WORD.test(name))
    .sort((first, second) => second.length - first.length);
  const families = FAMILIES.filter((words) =>
    words.some((word) =>
      names.some((name) =>
        name
          .toLowerCase()
          .replace(/sonnet|opus|haiku/, "claude")
          .includes(word),
      ),
    ),
  );

  const alternatives = [
    ...names.map((name) => name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")),
    ...families.flat().map((word) => word + EDITION),
    PROVIDER_ID,
  ];
  // Latin boundaries only: Japanese and Chinese put no space around a name.
  const pattern = new RegExp(`(?<![a-z0-9])(?:${alternatives.join("|")})(?![a-z0-9])`, "gi");
  return (text) => text.replace(pattern, MASK);
}
