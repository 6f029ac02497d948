"use client";

import { useMutation } from "@tanstack/react-query";
import { signIn } from "next-auth/react";
import type { ReactNode } from "react";
import type { Actor } from "@/lib/contracts/people";
import { callApi } from "../api";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice } from "../ui/notice";
import { ROLE_PURPOSES } from "./roles";

async function enter(provider: string, fields: Record<string, string>, next: string): Promise<void> {
  const result = await signIn(provider, { ...fields, redirect: false, callbackUrl: "/" });
  if (!result?.ok) throw new Error(result?.error ?? "Signing in failed.");
  location.assign(next);
}

export function PasswordSignIn({ next }: { next: string }): ReactNode {
  const attempt = useMutation({ mutationFn: (fields: Record<string, string>) => enter("password", fields, next) });
  return (
    <Form onSubmit={(fields) => attempt.mutate(fields)}>
      <Input label="Email" name="email" type="email" autoComplete="username" required />
      <Input
        label="Password"
        name="password"
        type="password"
        autoComplete="current-password"
        required
        hint="Forgotten it? An admin can send you a new link."
      />
      <ErrorNotice error={attempt.error} />
      <Button type="submit" look="primary" busy={attempt.isPending || attempt.isSuccess} className="w-full">
        Sign in
      </Button>
    </Form>
  );
}

export function SingleSignOn({ next }: { next: string }): ReactNode {
  return (
    <Form onSubmit={() => void signIn("oidc", { callbackUrl: next })} className="border-b pb-4">
      <Button type="submit" className="w-full">
        Continue with single sign-on
      </Button>
    </Form>
  );
}

export function DemoSignIn({ next }: { next: string }): ReactNode {
  const attempt = useMutation({ mutationFn: (fields: Record<string, string>) => enter("demo", fields, next) });
  return (
    <Form onSubmit={(fields) => attempt.mutate(fields)} className="space-y-2">
      {Object.entries(ROLE_PURPOSES).map(([role, purpose]) => (
        <button
          key={role}
          name="role"
          value={role}
          className="border-edge hover:bg-sunken block w-full rounded-lg border px-4 py-2.5 text-start"
        >
          <span className="block font-medium capitalize">{role}</span> <span className="text-muted">{purpose}</span>
        </button>
      ))}
      <ErrorNotice error={attempt.error} />
    </Form>
  );
}

export function JoinForm({ secret, invited }: { secret: string; invited: Actor | null }): ReactNode {
  const joining = useMutation({
    async mutationFn(fields: Record<string, string>) {
      await callApi("join", { ...fields, secret });
      await enter("password", fields, "/");
    },
  });
  return (
    <Form onSubmit={(fields) => joining.mutate(fields)}>
      <Input
        label="Email"
        name="email"
        type="email"
        autoComplete="username"
        required
        readOnly={invited !== null}
        defaultValue={invited?.email}
      />
      <Input
        label="Name"
        name="name"
        autoComplete="name"
        required
        defaultValue={invited?.name === invited?.email ? "" : invited?.name}
      />
      <Input
        label="Password"
        name="password"
        type="password"
        autoComplete="new-password"
        required
        minLength={12}
        hint="At least 12 characters."
      />
      <ErrorNotice error={joining.error} />
      <Button type="submit" look="primary" busy={joining.isPending || joining.isSuccess} className="w-full">
        Continue
      </Button>
    </Form>
  );
}
