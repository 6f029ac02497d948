import type { MetricContract } from "@/lib/contracts/metric";
import type { MonitorDefinition, MonitorSettings } from "@/lib/contracts/monitors";
import { didYouMean, refuseFields } from "@/lib/contracts/parse";
import type { Actor } from "@/lib/contracts/people";
import { conflict, Refusal, refuseIf } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { alertAlike, checkMonitor, lastEndedPeriod, measureAlike, PERIODS_SHOWN } from "@/lib/rules/monitors";
import { whyLacksRole } from "@/lib/rules/permissions";
import { lockMonitor, refuseUnknownMonitor } from "../lifecycle/find-monitor";
import { queueRound } from "./queue-rounds";

function define(settings: MonitorSettings, catalogue: MetricContract[]): MonitorDefinition {
  const contract = catalogue.find(({ key }) => key === settings.metric);
  if (!contract) {
    const keys = catalogue.map(({ key }) => key);
    const message = `is not in the catalogue.${didYouMean(settings.metric, keys)}`;
    refuseFields("invalid-monitor", [{ path: "metric", message }]);
  }
  // As it will be read back, without the fields that are undefined.
  const definition = JSON.parse(JSON.stringify({ ...settings, contract })) as MonitorDefinition;
  const errors = checkMonitor(definition);
  return errors.length > 0 ? refuseFields("invalid-monitor", errors) : definition;
}

/** Copies the metric from the catalogue. Another measure starts the points afresh, and other limits end an open alert. */
export async function saveMonitor(
  actor: Actor,
  settings: MonitorSettings,
  { as, catalogue }: { as: "new" | "changed"; catalogue: MetricContract[] },
  now: Date = new Date(),
): Promise<MonitorDefinition> {
  refuseIf(whyLacksRole(actor, "owner"));
  const { key } = settings;
  return db.$transaction(async (tx) => {
    const before = (await lockMonitor(tx, key))?.definition;
    if (as === "changed" && !before) refuseUnknownMonitor(key);
    if (as === "new" && before)
      throw new Refusal(conflict("key-taken", `There is already a monitor ${key}. Edit it, or choose another key.`));

    // A metric that has left the catalogue lives on in its monitor.
    const definition = define(settings, before ? [...catalogue, before.contract] : catalogue);
    const judgedPeriod = lastEndedPeriod(definition, now);
    const afresh = { firstPeriod: judgedPeriod - PERIODS_SHOWN + 1, judgedPeriod, measuredAt: null };
    await tx.monitor.upsert({ where: { key }, create: { key, definition, ...afresh }, update: { definition } });

    if (before && !measureAlike(before, definition))
      await tx.monitor.update({ where: { key }, data: { ...afresh, points: { deleteMany: {} } } });
    if (before && !alertAlike(before, definition)) {
      const ended = { endedAt: now, ending: `${actor.name} changed the monitor.` };
      await tx.monitorAlert.updateMany({ where: { monitorKey: key, endedAt: null }, data: ended });
      // New limits hold from the last period on, and raise nothing about the past.
      await tx.monitor.update({ where: { key }, data: { judgedPeriod } });
    }
    await queueRound(tx, key);
    await audit(tx, actor, { type: "monitor.saved", name: key, definition });
    return definition;
  });
}
