import { endpoint } from "@/app/api/endpoint";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { DecisionFilter } from "@/lib/contracts/results";
import { listDecisions } from "@/lib/stages/results/list-decisions";

export const GET = endpoint((actor, { params }) => listDecisions(actor, parseOrRefuse(DecisionFilter, params)));
