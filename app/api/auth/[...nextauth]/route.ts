import NextAuth from "next-auth";
import type { Handler } from "@/app/api/endpoint";
import { authOptions } from "@/lib/accounts/sign-in";

const handler: Handler = (request, context) => (NextAuth(authOptions()) as Handler)(request, context);

export { handler as GET, handler as POST };
