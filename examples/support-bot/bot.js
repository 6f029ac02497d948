import { answer } from "./model.js";

const PRODUCTION = { model: "steady-1" };

/** `tools` are the real ones. The candidate of a shadow never gets them. */
export function createBot(docket, tools) {
  const shadow = docket.shadow("support-shadow", {
    tools: { look_up_order: { kind: "read" }, refund: { kind: "mutating", fixture: { ok: true } } },
    candidate: async ({ config, input, callTool }) => ({ output: await answer(config, input, callTool) }),
  });

  return async function reply({ id, account, request }) {
    const config = docket.expose("support-ab", account)?.config ?? PRODUCTION;

    const toolCalls = [];
    const output = await answer(config, request, async (name, args) => {
      const result = await tools[name](args);
      toolCalls.push({ name, arguments: args, result });
      return result;
    });

    docket.recordOutcome({ unitType: "account", unit: account, name: "resolved", value: output.includes("refunded") });
    docket.recordOutcome({ unitType: "account", unit: account, name: "leak", value: /\d{16}/.test(output) });
    if (config.model === PRODUCTION.model)
      shadow.fork({ id, unit: account, flow: "support", request, production: { output, toolCalls } });
    return output;
  };
}
