import { hash } from "node:crypto";

/** How often each scripted model does each thing. No real model is called. */
const HABITS = {
  "steady-1": { solves: 0.5 },
  "keen-2": { solves: 0.8 },
  "leaky-3": { solves: 0.8, leaks: 0.3 },
  "erratic-4": { solves: 1, hangs: 0.3, throws: 0.3 },
};

/** A number from 0 to 1 that is always the same for the same words. */
const chanceOf = (...words) => parseInt(hash("sha256", words.join()).slice(0, 8), 16) / 2 ** 32;

export async function answer({ model }, { message }, callTool) {
  const does = (habit) => chanceOf(model, habit, message) < (HABITS[model][habit] ?? 0);
  const [order] = /\d+/.exec(message);
  const { card } = await callTool("look_up_order", { order });

  if (does("solves")) await callTool("refund", { order });
  if (does("hangs")) await new Promise(() => {});
  if (does("throws")) throw new Error("The model is overloaded.");
  if (!does("solves")) return `Please write to us about order ${order}.`;
  return `Order ${order} is refunded${does("leaks") ? ` to card ${card}` : ""}.`;
}
