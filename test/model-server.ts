import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const API_KEY = "sk-test-0123456789";

/** Replies and errors in the shapes that OpenAI's Chat Completions and Anthropic's Messages document. */
const PROTOCOLS = {
  "/v1/chat/completions": {
    isAuthorised: ({ authorization }) => authorization === `Bearer ${API_KEY}`,
    reply: (model, content, stop) => ({
      id: "chatcmpl-1",
      object: "chat.completion",
      created: 1,
      model,
      choices: [
        {
          index: 0,
          message: { role: "assistant", content, refusal: null },
          finish_reason: { done: "stop", cut: "length", refused: "content_filter" }[stop],
        },
      ],
      usage: { prompt_tokens: 200, completion_tokens: 20, total_tokens: 220 },
    }),
    error: (message) => ({ error: { message, type: "api_error", param: null, code: null } }),
  },
  "/v1/messages": {
    isAuthorised: (headers) => headers["x-api-key"] === API_KEY && headers["anthropic-version"] === "2023-06-01",
    reply: (model, content, stop) => ({
      id: "msg_1",
      type: "message",
      role: "assistant",
      model,
      content: [{ type: "text", text: content }],
      stop_reason: { done: "end_turn", cut: "max_tokens", refused: "refusal" }[stop],
      stop_sequence: null,
      usage: { input_tokens: 200, output_tokens: 20 },
    }),
    error: (message) => ({ type: "error", error: { type: "api_error", message } }),
  },
};

export const prefersNew = ({ first }) => ({
  text: `It is the newer.\nVerdict: ${String(first.output).startsWith("New") ? "first" : "second"}`,
});

/** A scripted model on loopback. `script` gives `{text, stop}`, or `{status, headers}`, for each question. */
export async function startModelServer() {
  const model = { requests: [], script: prefersNew };
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const [protocol, body] = [PROTOCOLS[request.url], JSON.parse(raw)];
    const { content } = body.messages.at(-1);
    const question = JSON.parse(typeof content === "string" ? content : content[0].text);
    model.requests.push({ raw, body, question, headers: request.headers });

    const sent = request.headers.authorization ?? request.headers["x-api-key"];
    const answer = protocol.isAuthorised(request.headers)
      ? await model.script(question)
      : { status: 401, message: `Incorrect API key: ${sent}` };
    const { status = 200, headers, message = "It went wrong" } = answer;
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(
      JSON.stringify(
        status === 200 ? protocol.reply(body.model, answer.text, answer.stop ?? "done") : protocol.error(message),
      ),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return Object.assign(model, {
    /** At these prices, a call costs $0.0004. */
    connection: (key, provider = "openai-compatible") => ({
      key,
      provider,
      baseUrl,
      apiKey: API_KEY,
      models: [{ id: "arbiter", inputPrice: 1, outputPrice: 10 }],
    }),
    stop: () => server.close().closeAllConnections(),
  });
}
