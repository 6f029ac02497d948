import { setTimeout } from "node:timers/promises";
import { createDocket } from "docket-sdk";
import { createBot } from "./bot.js";
import { createShop } from "./shop.js";

const docket = createDocket({ url: process.env.DOCKET_URL, key: process.env.DOCKET_KEY });
const shop = createShop();
const reply = createBot(docket, shop.tools);
await docket.ready();

const first = Date.now();
for (let customer = 0; customer < Number(process.argv[2] ?? 600); customer++) {
  console.log(await reply(shop.visit(first + customer)));
  await setTimeout(5);
}
await docket.close();
