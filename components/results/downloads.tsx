import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { MemberReport } from "@/lib/contracts/results";
import { recordApi } from "../paths";
import { buttonClass } from "../ui/button";

export function Downloads({ report: { record, whyHidden, whySealIsBroken } }: { report: MemberReport }): ReactNode {
  const name = `${record.experiment}-v${record.version}${record.look.final ? "" : `-look${record.look.number}`}`;
  const link = (format: string, part?: string): ReactNode => (
    <a className={buttonClass()} href={`/api/v1/${recordApi(record.seal.digest, part)}`} download={`${name}.${format}`}>
      <Download /> {format.toUpperCase()}
    </a>
  );
  return (
    <>
      {!whyHidden && link("json")}
      {!whySealIsBroken && link("csv", "findings")}
    </>
  );
}
