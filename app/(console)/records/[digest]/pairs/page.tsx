import { Download } from "lucide-react";
import Link from "next/link";
import { signedInPage } from "@/app/signed-in";
import { PairCard } from "@/components/pairs/pair-card";
import { UnblindFirst, unlessBlind } from "@/components/pairs/unblind-first";
import { recordPage, versionApi } from "@/components/paths";
import { buttonClass, ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { PairFilter } from "@/lib/contracts/pairs";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Digest } from "@/lib/contracts/primitives";
import { plural } from "@/lib/contracts/wording";
import { readPairs } from "@/lib/stages/exports/read-pairs";
import { readResult } from "@/lib/stages/results/read-record";

const VIEWS: Record<PairFilter["show"], string> = {
  labelled: "Labelled",
  disagreements: "Judge disagrees",
  failures: "Failed a check",
  all: "All",
};

export default signedInPage(async (actor, { digest, ...query }) => {
  const { record } = await readResult(actor, parseOrRefuse(Digest, `sha256:${digest}`));
  const { experiment, version } = record;
  const filter = parseOrRefuse(PairFilter, query);
  const found = await readPairs(actor, { key: experiment, number: version }, filter).catch(unlessBlind);

  return (
    <>
      <PageHeader
        title="Pairs"
        above={
          <Link className="link" prefetch={false} href={recordPage(record.seal.digest)}>
            {record.definition.title}, version {version}
          </Link>
        }
        actions={
          found && (
            <a
              className={buttonClass()}
              href={`/api/v1/${versionApi(record, "pairs")}`}
              download={`${experiment}-v${version}-pairs.jsonl`}
            >
              <Download /> All as JSON Lines
            </a>
          )
        }
      />
      {found ? (
        <>
          <nav aria-label="Which pairs" className="flex flex-wrap items-center gap-1">
            {Object.entries(VIEWS).map(([show, label]) => (
              <ButtonLink
                key={show}
                href={{ query: { show } }}
                look={show === filter.show ? "plain" : "quiet"}
                aria-current={show === filter.show && "page"}
              >
                {label}
              </ButtonLink>
            ))}
            <span className="text-muted ms-auto">
              {plural(found.total, "pair")}
              {filter.judge && `, for ${filter.judge}`}
            </span>
          </nav>
          {found.pairs.map((pair) => (
            <PairCard key={pair.id} pair={pair} />
          ))}
          {found.pairs.length === 0 && <Empty title="No such pairs">Choose another view above.</Empty>}
          <Pager page={filter.page} pages={found.pages} query={query} />
        </>
      ) : (
        <UnblindFirst experiment={experiment} version={version} />
      )}
    </>
  );
});
