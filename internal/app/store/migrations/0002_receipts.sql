-- +goose Up
-- A recent transaction on a server. One whose connection dropped in the commit looks for its receipt.
CREATE TABLE receipts (
    id       TEXT   NOT NULL PRIMARY KEY,
    study_id BIGINT NOT NULL,
    given_at BIGINT NOT NULL
);
CREATE INDEX receipts_by_age ON receipts (study_id, given_at);
