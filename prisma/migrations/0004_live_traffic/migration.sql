-- Live events. Each index and foreign key here is paid for on every insert, so there are as few as can be.

CREATE TABLE live_exposure (
  version_id uuid NOT NULL,
  time timestamptz(3) NOT NULL,
  received_at timestamptz(3) NOT NULL,
  off_hash boolean NOT NULL,
  unit text COLLATE "C" NOT NULL,
  variant text COLLATE "C" NOT NULL,
  attributes jsonb NOT NULL,
  PRIMARY KEY (version_id, unit, time, variant)
);

CREATE TABLE live_outcome (
  time timestamptz(3) NOT NULL,
  received_at timestamptz(3) NOT NULL,
  value double precision NOT NULL,
  id text COLLATE "C" PRIMARY KEY,
  unit_type text COLLATE "C" NOT NULL,
  unit text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL
);
-- It grows only at the end of each name's range, and keeps old events and other names out of every scan.
CREATE INDEX ON live_outcome (name, received_at);

CREATE TABLE refused_event (
  digest text PRIMARY KEY,
  version_id uuid,
  name text COLLATE "C",
  unit text COLLATE "C",
  reason text NOT NULL,
  received_at timestamptz(3) NOT NULL
);
CREATE INDEX ON refused_event (version_id, received_at);
CREATE INDEX ON refused_event (name, received_at);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON live_exposure EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON live_outcome EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON refused_event EXECUTE FUNCTION refuse_change();

CREATE TABLE live_run (
  version_id uuid PRIMARY KEY REFERENCES version,
  stage integer NOT NULL DEFAULT 0,
  stage_since timestamptz(3) NOT NULL,
  aborts jsonb NOT NULL DEFAULT '[]',
  health jsonb
);
