"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice } from "../ui/notice";
import { Secret } from "../ui/secret";

export function TokenForm({ path }: { path: string }): ReactNode {
  const creation = useChange((fields: object) => callApi<{ token: string }>(path, fields));
  return (
    <Form onSubmit={(fields) => creation.mutate(fields)}>
      <div className="grid grid-cols-[minmax(0,20rem)_auto] items-end justify-start gap-2">
        <Input label="What is it for?" name="name" required autoComplete="off" />
        <Button type="submit" busy={creation.isPending}>
          Create
        </Button>
      </div>
      <ErrorNotice error={creation.error} />
      {creation.data && (
        <Secret
          key={creation.data.token}
          label="New secret"
          hint="Copy it now. Docket keeps only its hash."
          value={creation.data.token}
        />
      )}
    </Form>
  );
}

export function PasswordForm(): ReactNode {
  const change = useMutation({
    mutationFn: (fields: object) => callApi("password", fields, "PUT"),
    onSuccess: () => location.assign("/sign-in"),
  });
  return (
    <Form onSubmit={(fields) => change.mutate(fields)} className="max-w-xs space-y-4">
      <Input label="Current password" name="current" type="password" autoComplete="current-password" required />
      <Input
        label="New password"
        name="password"
        type="password"
        autoComplete="new-password"
        required
        minLength={12}
        hint="At least 12 characters."
      />
      <ErrorNotice error={change.error} />
      <Button type="submit" busy={change.isPending}>
        Change the password
      </Button>
    </Form>
  );
}
