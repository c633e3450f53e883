-- Runs on SQLite and on PostgreSQL. Never change a migration that has been released; add one.
--
-- A record is the JSON in `body`, and `checksum` covers it and its id. The columns between them are
-- copied out of the body to find it by, and each is indexed, which is how SQLite checks them.

CREATE TABLE exchanges (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    asker TEXT NOT NULL,
    judged TEXT NOT NULL,
    body TEXT NOT NULL,
    checksum BIGINT NOT NULL
);
CREATE INDEX exchanges_by_scope ON exchanges (scope, id);
CREATE INDEX exchanges_by_asker ON exchanges (asker);
CREATE INDEX exchanges_judged ON exchanges (judged, scope, id);

CREATE TABLE votes (
    exchange TEXT NOT NULL REFERENCES exchanges ON DELETE CASCADE,
    voter TEXT NOT NULL,
    PRIMARY KEY (exchange, voter)
);
CREATE INDEX votes_by_voter ON votes (voter);

CREATE TABLE transcripts (id TEXT PRIMARY KEY, body TEXT NOT NULL, checksum BIGINT NOT NULL);

CREATE TABLE people (id TEXT PRIMARY KEY, latest TEXT NOT NULL, body TEXT NOT NULL, checksum BIGINT NOT NULL);
CREATE INDEX people_by_latest ON people (latest);

CREATE TABLE staff_answers (id TEXT PRIMARY KEY, scope TEXT NOT NULL, body TEXT NOT NULL, checksum BIGINT NOT NULL);
CREATE INDEX staff_answers_by_scope ON staff_answers (scope, id);

CREATE TABLE reviews (id TEXT PRIMARY KEY, guild TEXT NOT NULL, body TEXT NOT NULL, checksum BIGINT NOT NULL);
CREATE INDEX reviews_by_guild ON reviews (guild, id);

CREATE TABLE threads (id TEXT PRIMARY KEY, latest TEXT NOT NULL, body TEXT NOT NULL, checksum BIGINT NOT NULL);
CREATE INDEX threads_by_latest ON threads (latest);

CREATE TABLE guilds (id TEXT PRIMARY KEY, body TEXT NOT NULL, checksum BIGINT NOT NULL);
CREATE TABLE spending (id TEXT PRIMARY KEY, body TEXT NOT NULL, checksum BIGINT NOT NULL);
CREATE TABLE baselines (id TEXT PRIMARY KEY, body TEXT NOT NULL, checksum BIGINT NOT NULL);

-- One row, changed with every record, so that a record which goes missing is noticed.
CREATE TABLE totals (
    key_check TEXT NOT NULL,
    records BIGINT NOT NULL,
    checksums BIGINT NOT NULL,
    changes BIGINT NOT NULL
);
INSERT INTO totals VALUES ('', 0, 0, 0);

-- The rest coordinates work, and is in no backup. Times are milliseconds since 1970.

CREATE TABLE erasures (name TEXT PRIMARY KEY, requested BIGINT NOT NULL);
CREATE TABLE erased_cards (channel BIGINT NOT NULL, message BIGINT NOT NULL);
CREATE TABLE leases (job TEXT PRIMARY KEY, holder TEXT NOT NULL, expires BIGINT NOT NULL);

CREATE TABLE publications (name TEXT PRIMARY KEY, published BIGINT NOT NULL, digest TEXT NOT NULL);
CREATE TABLE publication_parts (
    name TEXT NOT NULL REFERENCES publications ON DELETE CASCADE,
    part BIGINT NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (name, part)
);
