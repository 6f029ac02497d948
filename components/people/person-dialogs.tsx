"use client";

import { type ReactNode, useState } from "react";
import type { Person } from "@/lib/contracts/people";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Checkbox, Input } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice } from "../ui/notice";
import { Secret } from "../ui/secret";
import { ROLE_PURPOSES } from "./roles";

function RoleChoices({ roles }: { roles: string[] }): ReactNode {
  return (
    <fieldset className="space-y-2">
      <legend className="mb-1 font-medium">Roles</legend>
      {Object.entries(ROLE_PURPOSES).map(([role, purpose]) => (
        <Checkbox
          key={role}
          name="roles"
          value={role}
          label={role}
          hint={purpose}
          defaultChecked={roles.includes(role)}
        />
      ))}
    </fieldset>
  );
}

function OneTimeLink({ path }: { path: string }): ReactNode {
  return (
    <Secret
      label="One-time link"
      hint="Send it to them yourself. It is shown once, and lasts seven days."
      value={location.origin + path}
    />
  );
}

export function InviteButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const invitation = useChange((data: FormData) =>
    callApi<{ link: string }>("people", { email: data.get("email"), roles: data.getAll("roles") }),
  );
  const open = (): void => {
    invitation.reset();
    setOpen(true);
  };
  return (
    <>
      <Button look="primary" onClick={open}>
        Invite someone
      </Button>
      <Dialog
        title="Invite someone"
        description="They choose their name and password through a one-time link."
        open={isOpen}
        onClose={() => setOpen(false)}
      >
        {invitation.data ? (
          <OneTimeLink path={invitation.data.link} />
        ) : (
          <Form onSubmit={(_fields, data) => invitation.mutate(data)}>
            <Input label="Email" name="email" type="email" required />
            <RoleChoices roles={[]} />
            <ErrorNotice error={invitation.error} />
            <Button type="submit" look="primary" busy={invitation.isPending}>
              Create the link
            </Button>
          </Form>
        )}
      </Dialog>
    </>
  );
}

export function ManageButton({ person }: { person: Person }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const access = useChange((data: FormData) =>
    callApi(`people/${person.id}`, { roles: data.getAll("roles"), active: data.has("active") }, "PUT").then(() =>
      setOpen(false),
    ),
  );
  const reset = useChange(() => callApi<{ link: string }>(`people/${person.id}/link`, {}));
  const open = (): void => {
    access.reset();
    reset.reset();
    setOpen(true);
  };
  return (
    <>
      <Button look="quiet" aria-label={`Manage ${person.email}`} onClick={open}>
        Manage
      </Button>
      <Dialog
        title={person.name}
        description="Changes hold from their next request."
        open={isOpen}
        onClose={() => setOpen(false)}
      >
        <Form onSubmit={(_fields, data) => access.mutate(data)}>
          <RoleChoices roles={person.roles} />
          <div className="border-t pt-4">
            <Checkbox
              name="active"
              label="Active"
              hint="Deactivating signs them out and revokes their tokens."
              defaultChecked={person.active}
            />
          </div>
          {reset.data && <OneTimeLink path={reset.data.link} />}
          <ErrorNotice error={access.error ?? reset.error} />
          <div className="flex flex-wrap justify-between gap-2">
            <Button busy={reset.isPending} disabled={!person.active} onClick={() => reset.mutate()}>
              New password link
            </Button>
            <Button type="submit" look="primary" busy={access.isPending}>
              Save
            </Button>
          </div>
        </Form>
      </Dialog>
    </>
  );
}
