import { ofrepEndpoint } from "@/app/ofrep/endpoint";
import { evaluateFlag } from "@/lib/stages/watch/evaluate-flags";

export const POST = ofrepEndpoint((caller, context, { params }) => evaluateFlag(caller, params.key!, context));
