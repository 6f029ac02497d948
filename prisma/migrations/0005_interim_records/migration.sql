ALTER TABLE record ADD COLUMN final boolean NOT NULL DEFAULT true;
CREATE UNIQUE INDEX one_final_record ON record (version_id) WHERE final;
