import { describeJudgedPoint } from "@/lib/contracts/monitor-sentences";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { pointOf } from "@/lib/rules/monitors";
import { lockMonitor } from "../lifecycle/find-monitor";

/**
 * Raises and ends alerts. It goes through every period from the last that had a value, so it misses neither one whose
 * events came late nor one that passed while the worker was down. A period without a value changes nothing.
 */
export function judgeMonitor(key: string, now: Date): Promise<void> {
  return db.$transaction(async (tx) => {
    const monitor = await lockMonitor(tx, key);
    if (!monitor) return;
    const { definition } = monitor;
    const stored = await tx.monitorPoint.findMany({
      where: { monitorKey: key, period: { gte: monitor.judgedPeriod }, value: { not: null } },
      orderBy: { period: "asc" },
    });

    const open = { monitorKey: key, endedAt: null };
    let isFiring = (await tx.monitorAlert.count({ where: open })) > 0;
    let { judgedPeriod } = monitor;
    for (const row of stored) {
      const point = pointOf(definition, row.period, row);
      if (point.value === null) continue;
      judgedPeriod = row.period;
      if ((point.state === "breached") === isFiring) continue;

      isFiring = !isFiring;
      const summary = describeJudgedPoint(definition, point);
      if (isFiring) await tx.monitorAlert.create({ data: { monitorKey: key, raisedAt: now, cause: summary } });
      else await tx.monitorAlert.updateMany({ where: open, data: { endedAt: now, ending: summary } });
      await audit(tx, null, { type: isFiring ? "monitor.alerted" : "monitor.recovered", name: key, summary, point });
    }
    if (judgedPeriod > monitor.judgedPeriod) await tx.monitor.update({ where: { key }, data: { judgedPeriod } });
  });
}
