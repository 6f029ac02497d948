CREATE TABLE monitor (
  key text PRIMARY KEY,
  definition jsonb NOT NULL,
  first_period integer NOT NULL,
  judged_period integer NOT NULL,
  measured_at timestamptz(3)
);

CREATE TABLE monitor_point (
  monitor_key text NOT NULL REFERENCES monitor ON DELETE CASCADE,
  period integer NOT NULL,
  first_received_at timestamptz(3),
  is_due boolean NOT NULL,
  late_events integer NOT NULL,
  denominator double precision,
  value double precision,
  PRIMARY KEY (monitor_key, period)
);
CREATE INDEX ON monitor_point (monitor_key) WHERE is_due;

CREATE TABLE monitor_alert (
  id serial PRIMARY KEY,
  monitor_key text NOT NULL REFERENCES monitor ON DELETE CASCADE,
  raised_at timestamptz(3) NOT NULL,
  cause text NOT NULL,
  ended_at timestamptz(3),
  ending text,
  CHECK ((ended_at IS NULL) = (ending IS NULL))
);
CREATE INDEX ON monitor_alert (monitor_key, id);
CREATE UNIQUE INDEX one_open_alert ON monitor_alert (monitor_key) WHERE ended_at IS NULL;
