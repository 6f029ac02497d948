import { db } from "@/lib/platform/database";

export async function GET(): Promise<Response> {
  return db.$queryRaw`SELECT 1`.then(
    () => Response.json({ status: "ready" }),
    () => Response.json({ status: "no database" }, { status: 503, headers: { "retry-after": "5" } }),
  );
}
