-- Solved threads of the forums that admins have opted in, and a backtest's results so far.
CREATE TABLE solved_threads (id TEXT PRIMARY KEY, guild TEXT NOT NULL, body TEXT NOT NULL, checksum BIGINT NOT NULL);
CREATE INDEX solved_threads_by_guild ON solved_threads (guild);

CREATE TABLE thread_posts (
    id TEXT PRIMARY KEY,
    guild TEXT NOT NULL,
    thread TEXT NOT NULL,
    author TEXT NOT NULL,
    body TEXT NOT NULL,
    checksum BIGINT NOT NULL
);
-- With the checksum, so that the index alone shows whether a guild's posts have changed.
CREATE INDEX thread_posts_by_guild ON thread_posts (guild, checksum);
CREATE INDEX thread_posts_by_thread ON thread_posts (thread);
CREATE INDEX thread_posts_by_author ON thread_posts (author);

CREATE TABLE forgotten (id TEXT PRIMARY KEY, body TEXT NOT NULL, checksum BIGINT NOT NULL);

CREATE TABLE trials (id TEXT PRIMARY KEY, series TEXT NOT NULL, body TEXT NOT NULL, checksum BIGINT NOT NULL);
CREATE INDEX trials_by_series ON trials (series);
