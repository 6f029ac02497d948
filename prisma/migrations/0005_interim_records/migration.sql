ALTER TABLE record ADD COLUMN final boolean NOT NULL DEFAULT true;
