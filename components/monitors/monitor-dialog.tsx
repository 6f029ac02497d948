"use client";

import { useRouter } from "next/navigation";
import { type ComponentProps, type ReactNode, useState } from "react";
import { describeMetric } from "@/lib/contracts/ab-sentences";
import type { MetricContract } from "@/lib/contracts/metric";
import {
  countsUnits,
  MONITOR_DEFAULTS,
  type MonitorDefinition,
  type MonitorSettings,
  PERIODS,
  withoutExposure,
} from "@/lib/contracts/monitors";
import { asSentence, formatDuration, nameOf, scalesOf } from "@/lib/contracts/wording";
import { ApiError, callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Input, Select } from "../ui/field";
import { Form, useIsInteractive } from "../ui/form";
import { ErrorNotice } from "../ui/notice";

type Props = { catalogue: MetricContract[]; monitor?: MonitorDefinition };

const NUMBERS = ["alertAbove", "alertBelow", "minimumSample"];
const PERIOD_NAMES = Object.fromEntries(PERIODS.map((period) => [period, formatDuration(period)]));

/** A blank field is left out, so that it is never read as 0. */
function settingsIn(fields: Record<string, string>): object {
  const given = Object.entries(fields).filter(([, value]) => value !== "");
  return Object.fromEntries(given.map(([name, value]) => [name, NUMBERS.includes(name) ? Number(value) : value]));
}

function Fields({ catalogue, monitor, onSaved }: Props & { onSaved: () => void }): ReactNode {
  const router = useRouter();
  const metrics = monitor ? [...catalogue, monitor.contract] : catalogue;
  const [metricKey, setMetricKey] = useState(monitor?.metric ?? metrics[0]!.key);
  const metric = metrics.find(({ key }) => key === metricKey)!;
  const saving = useChange(async (fields: Record<string, string>) => {
    const [path, method] = monitor ? [`monitors/${monitor.key}`, "PUT"] : ["monitors", "POST"];
    await callApi(path, settingsIn(fields), method);
    if (!monitor) router.push(`/monitors/${fields.key}`);
    onSaved();
  });

  const errors = (saving.error instanceof ApiError && saving.error.problem.errors) || [];
  const initial: Partial<MonitorSettings> = monitor ?? MONITOR_DEFAULTS;
  const field = (name: keyof MonitorSettings, label: string): ComponentProps<typeof Input> => {
    const error = errors.find(({ path }) => path === name);
    return { name, label, defaultValue: initial[name], error: error && `${name} ${error.message}` };
  };
  const limit = { type: "number", step: "any", hint: scalesOf(metric).value === "share" && "Write 5% as 0.05." };

  return (
    <Form onSubmit={(fields) => saving.mutate(fields)}>
      <Select
        label="Metric"
        name="metric"
        options={Object.fromEntries(metrics.map((each) => [each.key, nameOf(each)]))}
        value={metricKey}
        onChange={({ target }) => setMetricKey(target.value)}
        hint={asSentence(describeMetric(withoutExposure(metric)))}
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <Input {...field("key", "Key")} required readOnly={Boolean(monitor)} hint="Its permanent name." />
        <Input {...field("title", "Title")} placeholder={nameOf(metric)} />
        <Input {...field("unit", "Unit type")} required hint="As in the outcomes’ unitType, such as account." />
        <Select label="Period" name="period" options={PERIOD_NAMES} defaultValue={initial.period} />
        <Input {...field("alertBelow", "Alert below")} {...limit} />
        <Input {...field("alertAbove", "Alert above")} {...limit} />
        <Input {...field("minimumSample", "Minimum sample")} type="number" hint="A period with less has no value." />
        <Input {...field("lateness", "Lateness")} hint="How long late events still revise a period." />
      </div>
      {countsUnits(metric) && (
        <Input
          {...field("among", "Also count units that sent")}
          hint={`An event that every active unit sends. Without one, only units that sent “${metric.event}” count.`}
        />
      )}
      {errors.length === 0 && <ErrorNotice error={saving.error} />}
      <Button type="submit" look="primary" busy={saving.isPending}>
        Save the monitor
      </Button>
    </Form>
  );
}

/** Without a monitor, it adds one. */
export function MonitorButton(props: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [look, label, title, description] = props.monitor
    ? ([
        "plain",
        "Edit",
        "Edit the monitor",
        "Saving takes the metric as the catalogue now has it. Another measure starts the chart afresh, and other limits end an open alert.",
      ] as const)
    : (["primary", "Add a monitor", "Add a monitor", "It follows one metric over all production traffic."] as const);
  return (
    <>
      <Button look={look} disabled={!useIsInteractive()} onClick={() => setOpen(true)}>
        {label}
      </Button>
      <Dialog wide title={title} description={description} open={isOpen} onClose={() => setOpen(false)}>
        <Fields {...props} onSaved={() => setOpen(false)} />
      </Dialog>
    </>
  );
}
