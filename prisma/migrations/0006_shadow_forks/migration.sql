CREATE TABLE fork (
  version_id uuid PRIMARY KEY REFERENCES version,
  import_id integer NOT NULL REFERENCES import,
  pairs integer NOT NULL DEFAULT 0,
  expired integer NOT NULL DEFAULT 0,
  corrupted integer NOT NULL DEFAULT 0,
  day text NOT NULL DEFAULT '',
  begun_that_day integer NOT NULL DEFAULT 0,
  last_pair_at timestamptz(3),
  ended_as_planned boolean NOT NULL DEFAULT false,
  stop_condition text,
  stop_detail text,
  erase_at timestamptz(3) NOT NULL,
  erased_at timestamptz(3)
);

CREATE TABLE half (
  version_id uuid NOT NULL,
  key text COLLATE "C" NOT NULL,
  side text NOT NULL,
  received_at timestamptz(3) NOT NULL,
  fingerprints jsonb NOT NULL,
  lineage jsonb NOT NULL,
  corrupted boolean NOT NULL DEFAULT false,
  body text,
  PRIMARY KEY (version_id, key, side)
);
CREATE INDEX ON half (version_id, received_at) WHERE body IS NOT NULL;

CREATE TABLE fork_count (
  id uuid PRIMARY KEY,
  version_id uuid NOT NULL,
  ineligible integer NOT NULL,
  unsampled integer NOT NULL,
  over_quota integer NOT NULL,
  forked integer NOT NULL
);
CREATE INDEX ON fork_count (version_id);

CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON half EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON fork_count EXECUTE FUNCTION refuse_change();

-- History stays append-only, but for the one value that retention writes over its text, and a pair found to be corrupted.

CREATE FUNCTION allow_only() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (SELECT * FROM jsonb_each(to_jsonb(NEW)) EXCEPT SELECT * FROM jsonb_each(to_jsonb(OLD))
    EXCEPT SELECT * FROM jsonb_each(TG_ARGV[0]::jsonb))
  THEN
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
  END IF;
  RETURN NEW;
END $$;

DO $$
DECLARE name text; allowed text;
BEGIN
  FOR name, allowed IN VALUES
    ('pair', '{"content": "", "state": "corrupted"}'), ('failure', '{"detail": ""}'),
    ('verdict', '{"note": null}'), ('judgment', '{"reason": null}')
  LOOP
    EXECUTE format('DROP TRIGGER append_only ON %I', name);
    EXECUTE format('CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON %I EXECUTE FUNCTION refuse_change()', name);
    EXECUTE format('CREATE TRIGGER settled BEFORE UPDATE ON %I FOR EACH ROW EXECUTE FUNCTION allow_only(%L)', name, allowed);
  END LOOP;
END $$;

DROP TRIGGER settled ON judge_call;
CREATE TRIGGER settled BEFORE UPDATE ON judge_call
  FOR EACH ROW WHEN (OLD.state NOT IN ('pending', 'sent')) EXECUTE FUNCTION allow_only('{"reason": null}');
