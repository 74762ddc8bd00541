-- Times are milliseconds since 1970 on the database's clock. Columns marked JSON
-- hold names and values in the user's own units.

-- +goose Up
CREATE TABLE studies (
    id           BIGINT NOT NULL PRIMARY KEY,
    name         TEXT   NOT NULL,
    seed         BIGINT NOT NULL,
    space        TEXT   NOT NULL,           -- JSON, as last used
    objectives   TEXT   NOT NULL,           -- JSON, as last used
    origins      TEXT   NOT NULL,           -- JSON: each parameter's earlier names and past value
    command      TEXT   NOT NULL,           -- JSON, as last run
    source       TEXT   NOT NULL,           -- the text of the study file, as last opened
    revision     BIGINT NOT NULL DEFAULT 0, -- counts the changes to its trials
    turn         BIGINT NOT NULL DEFAULT 0, -- counts the turns to propose, and fences them
    turn_holder  TEXT   NOT NULL DEFAULT '',
    turn_expires BIGINT NOT NULL DEFAULT 0,
    created_at   BIGINT NOT NULL,
    archived_at  BIGINT
);
CREATE UNIQUE INDEX studies_by_name ON studies (name) WHERE archived_at IS NULL;

CREATE TABLE trials (
    study_id      BIGINT NOT NULL REFERENCES studies (id),
    number        BIGINT NOT NULL,
    revision      BIGINT NOT NULL,           -- the study's, when this trial last changed
    state         TEXT   NOT NULL,
    params        TEXT   NOT NULL,           -- JSON
    results       TEXT   NOT NULL,           -- JSON
    reason        TEXT   NOT NULL,
    predicted     TEXT   NOT NULL,           -- JSON
    score         DOUBLE PRECISION,
    policy        TEXT   NOT NULL,
    note          TEXT   NOT NULL,
    request_key   TEXT,                      -- names the request that added it, where that may be repeated
    attempt       BIGINT NOT NULL DEFAULT 0, -- counts its leases, and fences them
    lost_attempts BIGINT NOT NULL DEFAULT 0,
    holder        TEXT   NOT NULL DEFAULT '',
    lease_expires BIGINT,                    -- when another worker may take it; NULL for never
    created_at    BIGINT NOT NULL,
    started_at    BIGINT,
    finished_at   BIGINT,
    PRIMARY KEY (study_id, number)
);
CREATE INDEX trials_by_revision ON trials (study_id, revision);
CREATE INDEX trials_by_lease ON trials (study_id, lease_expires) WHERE lease_expires IS NOT NULL;
CREATE INDEX trials_by_request ON trials (study_id, request_key) WHERE request_key IS NOT NULL;

-- An outcome that a trial had before a correction.
CREATE TABLE superseded (
    study_id      BIGINT NOT NULL,
    number        BIGINT NOT NULL,
    state         TEXT   NOT NULL,
    results       TEXT   NOT NULL, -- JSON
    reason        TEXT   NOT NULL,
    superseded_at BIGINT NOT NULL,
    FOREIGN KEY (study_id, number) REFERENCES trials (study_id, number)
);

-- What a trial's latest attempt left besides its outcome.
CREATE TABLE traces (
    study_id BIGINT NOT NULL,
    number   BIGINT NOT NULL,
    curve_of TEXT   NOT NULL, -- the name of the result in curve
    curve_by TEXT   NOT NULL, -- the name of its step
    curve    TEXT   NOT NULL, -- JSON: the interim reports
    stdout   TEXT   NOT NULL, -- the end of each stream
    stderr   TEXT   NOT NULL,
    PRIMARY KEY (study_id, number),
    FOREIGN KEY (study_id, number) REFERENCES trials (study_id, number)
);
