import type { PairContent, Side } from "@/lib/contracts/imports";
import type { Answer, BlindPair, Evidence, Json, Slot } from "@/lib/contracts/review";
import { answerOf, plainText } from "../answers";
import { isObject, mapStrings } from "../json";

/**
 * Scores, ranks and ids would tell which retriever found a passage, so only its title and text are kept.
 * Under another name, such as `page_content`, the text is the longest field.
 */
function evidenceOf(passage: Json): Evidence {
  const { title, text, content, ...rest }: Record<string, Json> = isObject(passage) ? passage : { text: passage };
  const [longest] = Object.values(rest)
    .filter((value) => typeof value === "string")
    .sort((first, second) => second.length - first.length);
  const asText = (value: Json): string => plainText(typeof value === "string" ? value : JSON.stringify(value));
  return { title: asText(title ?? ""), text: asText(text ?? content ?? longest ?? "") };
}

/** Both sides' evidence as one list, in the order that both had it, or else in one that belongs to neither. */
export function unionOfEvidence({ evidence, production, candidate }: PairContent): Evidence[] {
  const serialise = (passage: Json): string => JSON.stringify(evidenceOf(passage));
  const [one, other] = [production.evidence.map(serialise), candidate.evidence.map(serialise)];
  const retrieved = one.join() === other.join() ? one : [...one, ...other].sort();
  return [...new Set([...evidence.map(serialise), ...retrieved])].map((passage) => JSON.parse(passage) as Evidence);
}

/** Builds what reviewers get from a list of allowed fields, so that a new field stays hidden by default. */
export function blindPair(
  content: PairContent,
  candidateSlot: Slot,
  rubric: string,
  mask: (text: string) => string,
): { pair: BlindPair; masked: boolean } {
  let masked = false;
  const hide = (text: string): string => {
    const hidden = mask(text);
    masked ||= hidden !== text;
    return hidden;
  };
  const bothWroteText = [content.production, content.candidate].every(({ output }) => typeof output === "string");
  const answerFor = (side: Side): Answer => {
    const { output: read, toolCalls } = answerOf(content[side]);
    // How a list is written may be what was asked for, and marks no side when both wrote text.
    const output = bothWroteText && Array.isArray(read) ? plainText(content[side].output as string) : read;
    const calls = toolCalls.map((call) => ({ name: hide(call.name), arguments: mapStrings(call.arguments, hide) }));
    return { output: mapStrings(output, hide), toolCalls: calls };
  };

  const pair = {
    input: content.input,
    evidence: unionOfEvidence(content),
    rubric,
    a: answerFor(candidateSlot === "a" ? "candidate" : "production"),
    b: answerFor(candidateSlot === "b" ? "candidate" : "production"),
  };
  return { pair, masked };
}
