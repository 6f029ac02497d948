-- Review: verdicts become a log, so that one can be undone without being erased.

ALTER TABLE review_queue
  ADD reviewers text[] NOT NULL DEFAULT '{}',
  ADD looks_taken integer NOT NULL DEFAULT 0,
  ADD deciding_look integer,
  ADD unblinded_at timestamptz(3);

ALTER TABLE review_item ADD skipper_ids uuid[] NOT NULL DEFAULT '{}', ADD repeats boolean NOT NULL DEFAULT false;

ALTER TABLE presentation
  ADD repeat boolean NOT NULL DEFAULT false,
  DROP CONSTRAINT presentation_item_id_reviewer_id_key,
  ADD UNIQUE (item_id, reviewer_id, repeat);

ALTER TABLE verdict
  ADD revision integer NOT NULL DEFAULT 0,
  ADD flags text[] NOT NULL DEFAULT '{}',
  ADD undo_until timestamptz(3),
  DROP CONSTRAINT verdict_presentation_id_key,
  ADD UNIQUE (presentation_id, revision);

CREATE VIEW standing_verdict AS
  SELECT verdict.*, item_id, reviewer_id, left_slot, repeat
  FROM verdict JOIN presentation ON presentation.id = presentation_id
  WHERE choice <> 'undo' AND NOT EXISTS (
    SELECT FROM verdict later WHERE later.presentation_id = verdict.presentation_id AND later.revision > verdict.revision
  );

CREATE TABLE pair_label (
  pair_id bigint PRIMARY KEY,
  version_id uuid NOT NULL REFERENCES version,
  outcome text NOT NULL,
  score double precision NOT NULL,
  inclusion double precision NOT NULL,
  disagreeing_judges text[] NOT NULL
);
CREATE INDEX ON pair_label (version_id);

ALTER TABLE judgment ADD reason text;
ALTER TABLE label ADD note text;

-- Checks

ALTER TABLE version ADD triage_skipped boolean NOT NULL DEFAULT false;

CREATE TABLE failure (
  id serial PRIMARY KEY,
  import_id integer NOT NULL,
  line integer NOT NULL,
  key text COLLATE "C" NOT NULL,
  pair_fingerprint text NOT NULL,
  side text NOT NULL,
  check_key text NOT NULL,
  critical boolean NOT NULL,
  detail text NOT NULL
);
CREATE INDEX ON failure (import_id, key);

CREATE TABLE triage (
  failure_id integer PRIMARY KEY REFERENCES failure,
  user_id uuid NOT NULL REFERENCES account,
  ruling text NOT NULL,
  reason text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

-- Withdrawing an import does not make its critical failures go away.
CREATE VIEW critical_failure AS
  SELECT first.*, coalesce(ruling, 'awaiting') AS status FROM (
    SELECT DISTINCT ON (version_id, key, pair_fingerprint, check_key) failure.*, version_id
    FROM failure JOIN import ON import.id = import_id WHERE critical AND side = 'candidate'
    ORDER BY version_id, key, pair_fingerprint, check_key, failure.id
  ) first LEFT JOIN triage ON failure_id = first.id;

-- Judges

CREATE TABLE model_connection (
  key text PRIMARY KEY,
  provider text NOT NULL,
  base_url text NOT NULL,
  models jsonb NOT NULL,
  encrypted_key text
);

CREATE TABLE judge_run (
  id serial PRIMARY KEY,
  version_id uuid REFERENCES version,
  baseline text,
  key text NOT NULL,
  digest text NOT NULL,
  judge jsonb NOT NULL,
  rubric text NOT NULL,
  deadline timestamptz(3) NOT NULL,
  resume_at timestamptz(3) NOT NULL,
  setbacks integer NOT NULL DEFAULT 0,
  problem text,
  finished_at timestamptz(3),
  scores jsonb,
  UNIQUE (version_id, key),
  CHECK ((version_id IS NULL) <> (baseline IS NULL))
);
CREATE INDEX ON judge_run (digest);

CREATE TABLE judge_call (
  id bigserial PRIMARY KEY,
  run_id integer NOT NULL REFERENCES judge_run,
  pair_id bigint NOT NULL,
  first text NOT NULL,
  repeat boolean NOT NULL,
  state text NOT NULL DEFAULT 'pending',
  attempts integer NOT NULL DEFAULT 0,
  cost_usd double precision NOT NULL DEFAULT 0,
  verdict text,
  reason text,
  UNIQUE (run_id, pair_id, first, repeat)
);
CREATE INDEX ON judge_call (run_id, id) WHERE state IN ('pending', 'sent');
CREATE INDEX ON judge_call (pair_id);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON pair_label EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON failure EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON triage EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON judge_call EXECUTE FUNCTION refuse_change();
CREATE TRIGGER settled BEFORE UPDATE ON judge_call
  FOR EACH ROW WHEN (OLD.state NOT IN ('pending', 'sent')) EXECUTE FUNCTION refuse_change();

-- Reading one pair with all that was said of it. Hash indexes cost an import least.
CREATE INDEX ON pair USING hash (key);
CREATE INDEX ON judgment USING hash (key);
CREATE INDEX ON label USING hash (key);
