CREATE TABLE share_link (
  id uuid PRIMARY KEY,
  record_id integer NOT NULL REFERENCES record,
  user_id uuid NOT NULL REFERENCES account,
  name text NOT NULL,
  hash text NOT NULL UNIQUE,
  created_at timestamptz(3) NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  revoked_at timestamptz(3)
);
CREATE INDEX ON share_link (record_id);
