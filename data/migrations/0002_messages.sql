-- Finds the exchange behind a message that has been edited or deleted, by a keyed hash of that message's id.
ALTER TABLE exchanges ADD COLUMN message TEXT NOT NULL DEFAULT '';
CREATE INDEX exchanges_by_message ON exchanges (message);
