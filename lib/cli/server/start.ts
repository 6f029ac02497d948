import { issueFirstAdminLink } from "@/lib/accounts/access-links";
import { changePolicy } from "@/lib/accounts/workspace";
import { invalid, Refusal, refuseIf } from "@/lib/contracts/refusal";
import { settings } from "@/lib/platform/settings";
import { whySigningKeyIsWrong } from "@/lib/stages/results/check-signing-key";
import { startWorker } from "@/lib/worker/start-worker";
import { dataFolder, openInstallation } from "./installation";
import { isLoopback, listen } from "./web";

export type StartOptions = {
  port: number;
  host: string;
  data?: string;
  demo?: boolean;
  solo?: boolean;
  dev?: boolean;
  newSigningKey?: boolean;
};

function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
  });
}

export async function start({
  port,
  host,
  data,
  demo = false,
  solo,
  dev = false,
  newSigningKey,
}: StartOptions): Promise<void> {
  if (demo && !isLoopback(host)) {
    throw new Refusal(
      invalid("demo-exposed", "The demo lets anyone sign in, so it listens on loopback only. Remove --host."),
    );
  }
  const stopped = stopRequested();
  const folder = dataFolder(data, demo);
  const web = await listen(host, port);

  console.error(`Opening the data in ${folder}`);
  const closeInstallation = await openInstallation({ folder, url: web.url, demo, toServe: true });
  try {
    if (!newSigningKey) refuseIf(await whySigningKeyIsWrong());
    if (solo) await changePolicy(null, { solo });
    if (demo) {
      await (await import("@/lib/demo/furnish")).furnishDemo(console.error);
      await (await import("@/lib/demo/live-traffic")).furnishLiveDemo(console.error);
      await (await import("@/lib/demo/live-shadow")).furnishLiveShadow();
      await (await import("@/lib/demo/monitors")).furnishMonitors(console.error);
    }
    const link = await issueFirstAdminLink();
    const worker = await startWorker();
    await web.serve(dev);

    const address = settings().DOCKET_PUBLIC_URL;
    console.log(`Docket is ready at ${address}`);
    if (link) console.log(`Create the first admin with this one-time link: ${address}${link}`);

    await stopped;
    console.error("Stopping");
    await Promise.all([web.close(), worker.stop()]);
  } finally {
    await closeInstallation();
  }
  // Next.js keeps timers of its own.
  process.exit(0);
}
