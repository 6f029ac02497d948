-- People

CREATE TABLE workspace (
  id boolean PRIMARY KEY DEFAULT true CHECK (id),
  solo boolean NOT NULL DEFAULT false,
  approvals_required integer NOT NULL DEFAULT 1 CHECK (approvals_required >= 1)
);
INSERT INTO workspace DEFAULT VALUES;

CREATE TABLE account (
  id uuid PRIMARY KEY,
  email text NOT NULL UNIQUE,
  name text NOT NULL,
  roles text[] NOT NULL,
  password_hash text,
  oidc_subject text UNIQUE,
  session_epoch integer NOT NULL DEFAULT 0,
  deactivated_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE access_link (
  hash text PRIMARY KEY,
  user_id uuid REFERENCES account,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE token (
  id uuid PRIMARY KEY,
  user_id uuid NOT NULL REFERENCES account,
  kind text NOT NULL,
  name text NOT NULL,
  hash text NOT NULL UNIQUE,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  last_used_at timestamptz(3),
  revoked_at timestamptz(3)
);

CREATE TABLE sign_in_attempt (
  key text PRIMARY KEY,
  points integer NOT NULL,
  expire timestamptz(3)
);

-- Experiments

CREATE TABLE experiment (key text PRIMARY KEY, insider_ids uuid[] NOT NULL DEFAULT '{}');

CREATE TABLE revision (
  id serial PRIMARY KEY,
  key text NOT NULL REFERENCES experiment,
  user_id uuid NOT NULL REFERENCES account,
  digest text NOT NULL,
  definition text NOT NULL,
  source text NOT NULL
);

CREATE TABLE reading (
  user_id uuid NOT NULL REFERENCES account,
  key text NOT NULL REFERENCES experiment,
  latest integer NOT NULL REFERENCES revision,
  previous integer REFERENCES revision,
  PRIMARY KEY (user_id, key)
);

CREATE TABLE catalogue_metric (key text PRIMARY KEY, contract jsonb NOT NULL);

CREATE TABLE version (
  id uuid PRIMARY KEY,
  key text NOT NULL REFERENCES experiment,
  number integer NOT NULL,
  state text NOT NULL DEFAULT 'draft',
  definition text NOT NULL,
  source text NOT NULL,
  digest text NOT NULL,
  kind text NOT NULL,
  title text NOT NULL,
  revision integer NOT NULL REFERENCES revision,
  round integer NOT NULL DEFAULT 0,
  owner_id uuid NOT NULL REFERENCES account,
  editor_ids uuid[] NOT NULL,
  uses_queue boolean NOT NULL,
  solo boolean NOT NULL DEFAULT false,
  approvals_required integer NOT NULL DEFAULT 1 CHECK (approvals_required >= 1),
  killed boolean NOT NULL DEFAULT false,
  updated_at timestamptz(3) NOT NULL,
  launched_at timestamptz(3),
  stopped_at timestamptz(3),
  UNIQUE (key, number),
  CONSTRAINT digest_covers_definition CHECK (digest = 'sha256:' || encode(sha256(convert_to(definition, 'UTF8')), 'hex'))
);
CREATE UNIQUE INDEX one_running_version ON version (key) WHERE state = 'running';
CREATE INDEX ON version (state, updated_at);
CREATE INDEX ON version (updated_at);

CREATE TABLE approval (
  version_id uuid NOT NULL REFERENCES version,
  round integer NOT NULL,
  user_id uuid NOT NULL REFERENCES account,
  digest text NOT NULL,
  acknowledged text[] NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (version_id, round, user_id)
);

-- Imported data. The row tables have no foreign keys: they are written only inside their import's transaction.

CREATE TABLE import (
  id serial PRIMARY KEY,
  version_id uuid NOT NULL REFERENCES version,
  user_id uuid NOT NULL REFERENCES account,
  file text NOT NULL,
  kind text NOT NULL,
  unit_per_row boolean NOT NULL,
  fingerprint text NOT NULL,
  rows integer NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  withdrawn_at timestamptz(3)
);
CREATE INDEX ON import (version_id);

CREATE TABLE exposure (
  import_id integer NOT NULL,
  line integer NOT NULL,
  unit text COLLATE "C" NOT NULL,
  variant text COLLATE "C" NOT NULL,
  time timestamptz(3),
  attributes jsonb NOT NULL
);
CREATE INDEX ON exposure (import_id);

CREATE TABLE outcome (
  import_id integer NOT NULL,
  line integer NOT NULL,
  key text COLLATE "C",
  unit text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  value double precision NOT NULL,
  time timestamptz(3)
);
CREATE INDEX ON outcome (import_id);

CREATE TABLE pair (
  id bigserial PRIMARY KEY,
  import_id integer NOT NULL,
  line integer NOT NULL,
  key text COLLATE "C" NOT NULL,
  fingerprint text NOT NULL,
  unit text COLLATE "C" NOT NULL,
  time timestamptz(3),
  weight double precision NOT NULL,
  attributes jsonb NOT NULL,
  state text NOT NULL,
  production_status text NOT NULL,
  production_length integer NOT NULL,
  production_latency_ms double precision,
  production_cost_usd double precision,
  candidate_status text NOT NULL,
  candidate_length integer NOT NULL,
  candidate_latency_ms double precision,
  candidate_cost_usd double precision,
  content text NOT NULL
);
CREATE INDEX ON pair (import_id);

CREATE TABLE judgment (
  import_id integer NOT NULL,
  line integer NOT NULL,
  key text COLLATE "C" NOT NULL,
  judge text NOT NULL,
  first text NOT NULL,
  verdict text NOT NULL
);
CREATE INDEX ON judgment (import_id);

CREATE TABLE label (
  import_id integer NOT NULL,
  line integer NOT NULL,
  key text COLLATE "C" NOT NULL,
  reviewer text NOT NULL,
  verdict text NOT NULL
);
CREATE INDEX ON label (import_id);

CREATE VIEW active_import AS SELECT id AS import_id, version_id FROM import WHERE withdrawn_at IS NULL;

CREATE VIEW active_exposure AS SELECT * FROM exposure JOIN active_import USING (import_id);

CREATE VIEW active_outcome AS
  SELECT version_id, unit, name, value, time FROM outcome JOIN active_import USING (import_id) WHERE key IS NULL
  UNION ALL
  SELECT version_id, unit, name, value, time FROM (
    SELECT DISTINCT version_id, key, unit, name, value, time
    FROM outcome JOIN active_import USING (import_id) WHERE key IS NOT NULL
  ) identified;

CREATE VIEW active_pair AS
  SELECT DISTINCT ON (version_id, key) * FROM pair JOIN active_import USING (import_id) ORDER BY version_id, key, id;

CREATE VIEW active_judgment AS
  SELECT DISTINCT version_id, key, judge, first, verdict FROM judgment JOIN active_import USING (import_id);

CREATE VIEW active_label AS
  SELECT DISTINCT version_id, key, reviewer, verdict FROM label JOIN active_import USING (import_id);

-- Review

CREATE TABLE review_queue (
  id uuid PRIMARY KEY,
  number serial NOT NULL,
  version_id uuid NOT NULL UNIQUE REFERENCES version,
  deadline timestamptz(3) NOT NULL,
  drawn_at timestamptz(3),
  closed_at timestamptz(3)
);

CREATE TABLE review_item (
  id uuid PRIMARY KEY,
  queue_id uuid NOT NULL REFERENCES review_queue,
  position integer NOT NULL,
  content text NOT NULL,
  review_twice boolean NOT NULL,
  reviewer_ids uuid[] NOT NULL DEFAULT '{}',
  resolved boolean NOT NULL DEFAULT false,
  leased_to uuid REFERENCES account,
  leased_until timestamptz(3),
  UNIQUE (queue_id, position)
);
CREATE INDEX ON review_item (queue_id, position) WHERE NOT resolved;

CREATE TABLE presentation (
  id uuid PRIMARY KEY,
  item_id uuid NOT NULL REFERENCES review_item,
  reviewer_id uuid NOT NULL REFERENCES account,
  left_slot text NOT NULL,
  UNIQUE (item_id, reviewer_id)
);

CREATE TABLE verdict (
  id bigserial PRIMARY KEY,
  presentation_id uuid NOT NULL UNIQUE REFERENCES presentation,
  choice text NOT NULL,
  note text,
  created_at timestamptz(3) NOT NULL
);

CREATE TABLE draw (
  pair_id bigint PRIMARY KEY,
  queue_id uuid NOT NULL REFERENCES review_queue,
  uniform double precision NOT NULL,
  size double precision NOT NULL,
  item_id uuid REFERENCES review_item,
  candidate_slot text,
  masked boolean NOT NULL
);
CREATE INDEX ON draw (queue_id);

-- History

CREATE TABLE record (
  id serial PRIMARY KEY,
  version_id uuid NOT NULL REFERENCES version,
  look integer NOT NULL,
  digest text NOT NULL UNIQUE,
  document text NOT NULL,
  action text NOT NULL,
  summary text NOT NULL,
  sealed_at timestamptz(3) NOT NULL,
  UNIQUE (version_id, look)
);

CREATE TABLE decision (
  id serial PRIMARY KEY,
  record_id integer NOT NULL REFERENCES record,
  user_id uuid NOT NULL REFERENCES account,
  action text NOT NULL,
  variant text,
  reason text NOT NULL,
  override boolean NOT NULL,
  final boolean NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON decision (record_id);
CREATE UNIQUE INDEX one_final_decision ON decision (record_id) WHERE final;

CREATE TABLE audit_entry (
  number integer PRIMARY KEY,
  time timestamptz(3) NOT NULL,
  actor text,
  type text NOT NULL,
  version_id uuid REFERENCES version,
  detail jsonb NOT NULL,
  comment text,
  previous text UNIQUE,
  digest text NOT NULL
);
CREATE INDEX ON audit_entry (version_id);

-- What no caller may do, whatever the application code says.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END $$;

DO $$
DECLARE name text;
BEGIN
  FOREACH name IN ARRAY ARRAY[
    'record', 'audit_entry', 'decision', 'approval', 'revision', 'verdict', 'presentation', 'draw',
    'exposure', 'outcome', 'pair', 'judgment', 'label'
  ] LOOP
    EXECUTE format(
      'CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I EXECUTE FUNCTION refuse_change()', name);
  END LOOP;
END $$;

CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON version EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON import EXECUTE FUNCTION refuse_change();

CREATE FUNCTION guard_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'INSERT' THEN
    IF NEW.state <> 'draft' THEN RAISE EXCEPTION 'a version starts as a draft'; END IF;
    RETURN NEW;
  END IF;

  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES
    ('draft', 'in_review'), ('in_review', 'approved'), ('approved', 'running'), ('running', 'stopped'),
    ('stopped', 'analyzed'), ('in_review', 'draft'), ('approved', 'draft'), ('draft', 'archived'),
    ('in_review', 'archived'), ('approved', 'archived'), ('stopped', 'archived'), ('analyzed', 'archived')
  ) THEN
    RAISE EXCEPTION 'a version cannot go from % to %', OLD.state, NEW.state;
  END IF;

  IF (NEW.state <> 'draft' AND (NEW.definition, NEW.editor_ids) IS DISTINCT FROM (OLD.definition, OLD.editor_ids))
    OR ('draft' NOT IN (OLD.state, NEW.state) AND (NEW.source, NEW.round, NEW.solo, NEW.approvals_required)
      IS DISTINCT FROM (OLD.source, OLD.round, OLD.solo, OLD.approvals_required))
    OR (NEW.key, NEW.number) IS DISTINCT FROM (OLD.key, OLD.number)
    OR (OLD.launched_at IS NOT NULL AND NEW.launched_at IS DISTINCT FROM OLD.launched_at)
    OR (OLD.stopped_at IS NOT NULL AND (NEW.stopped_at, NEW.killed) IS DISTINCT FROM (OLD.stopped_at, OLD.killed))
  THEN
    RAISE EXCEPTION 'a version that is % is immutable', OLD.state;
  END IF;

  IF OLD.state = 'draft' AND NEW.state = 'in_review' AND NEW.round <= OLD.round THEN
    RAISE EXCEPTION 'each submission starts a new round of approvals';
  END IF;

  IF NEW.state <> OLD.state AND NEW.state IN ('approved', 'running') AND NEW.approvals_required > (
    SELECT count(*) FROM approval
    WHERE (version_id, round, digest) = (NEW.id, NEW.round, NEW.digest) AND (NEW.solo OR user_id <> ALL (NEW.editor_ids))
  ) THEN
    RAISE EXCEPTION 'this digest lacks its approvals';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER guard BEFORE INSERT OR UPDATE ON version FOR EACH ROW EXECUTE FUNCTION guard_version();

CREATE FUNCTION guard_import() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF (SELECT state FROM version WHERE id = NEW.version_id) <> 'running' THEN
    RAISE EXCEPTION 'imports change only while their version is running';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER guard BEFORE INSERT OR UPDATE ON import FOR EACH ROW EXECUTE FUNCTION guard_import();
