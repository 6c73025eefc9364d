-- Everything that people make. One shape for all of it, so that undo and merging are written once.
CREATE TABLE records (
    id        TEXT PRIMARY KEY,  -- unique across copies of the project
    kind      TEXT NOT NULL CHECK (kind IN ('document', 'item', 'review', 'tree', 'scheme')),
    document  TEXT NOT NULL,     -- '' for a scheme: the project's own labels for a layer, or its guidelines
    layer     TEXT NOT NULL,     -- '' for documents and trees
    annotator TEXT NOT NULL,     -- the owner of an item or review; of anything else, who last changed it
    revision  INTEGER NOT NULL,  -- the revision of the text that its offsets count in
    position  INTEGER NOT NULL,  -- where it starts; for an argument, where its predicate does
    body      TEXT,              -- JSON; NULL records a deletion
    lineage   TEXT NOT NULL,     -- a stamp for each change: the newer of two copies has all the older one's
    lemma     TEXT,              -- a predicate's, for the verb list; derived, so no change of the record
    exported  TEXT,              -- the time of the export that it came from, until someone changes it here
    held      TEXT,              -- JSON: the versions that met in a merge, unless the row is simply the only one
    clash     TEXT               -- the same for the records among which someone has to choose
);
CREATE INDEX records_by_place ON records (kind, document, layer, position);
CREATE INDEX records_by_person ON records (document, kind, layer, annotator) WHERE body IS NOT NULL;
CREATE INDEX records_by_lemma ON records (layer, lemma) WHERE lemma IS NOT NULL;
CREATE INDEX records_in_clash ON records (clash) WHERE clash IS NOT NULL;
CREATE INDEX records_unsure ON records (annotator) WHERE json_extract(body, '$.unsure');

CREATE TABLE texts (
    document TEXT NOT NULL,
    revision INTEGER NOT NULL,
    passages TEXT NOT NULL,      -- JSON: the spans in which it is laid out and predicted
    text     TEXT NOT NULL,
    PRIMARY KEY (document, revision)
);

-- Each person's undo history.
CREATE TABLE commands (
    id        INTEGER PRIMARY KEY,
    annotator TEXT NOT NULL,
    undone    INTEGER NOT NULL DEFAULT 0,
    time      TEXT NOT NULL,
    command   TEXT NOT NULL,     -- JSON: its title and where it happened
    reverse   TEXT NOT NULL      -- JSON: the records as they must be to undo it or, once undone, redo it
);
CREATE INDEX commands_by_person ON commands (annotator, undone, id);

CREATE TABLE models (
    id     TEXT PRIMARY KEY,
    layer  TEXT NOT NULL,
    lang   TEXT NOT NULL,
    active INTEGER NOT NULL,
    report TEXT NOT NULL,        -- JSON: when it was trained, on how much, and its scores
    body   BLOB NOT NULL         -- a NumPy .npz archive
);

-- What the parser and the models make, by the start of a passage, as zlib-compressed JSON.
-- Chains are suggested for the whole document, under the passage -1.
CREATE TABLE parses (
    document TEXT NOT NULL,
    passage  INTEGER NOT NULL,
    lang     TEXT NOT NULL,
    body     BLOB NOT NULL,
    PRIMARY KEY (document, passage)
);
CREATE TABLE suggestions (
    document TEXT NOT NULL,
    layer    TEXT NOT NULL,
    passage  INTEGER NOT NULL,
    stamp    TEXT NOT NULL,      -- what made them, to tell when they are out of date
    body     BLOB NOT NULL,
    PRIMARY KEY (document, passage, layer)
);
CREATE INDEX suggestions_by_stamp ON suggestions (document, layer, passage, stamp);

-- Suggestions follow the trees, also through undo.
CREATE TRIGGER tree_added AFTER INSERT ON records WHEN new.kind = 'tree' BEGIN
    UPDATE suggestions SET stamp = '' WHERE document = new.document AND passage IN
        (-1, (SELECT max(passage) FROM suggestions WHERE document = new.document AND passage <= new.position));
END;
CREATE TRIGGER tree_changed AFTER UPDATE ON records WHEN new.kind = 'tree' BEGIN
    UPDATE suggestions SET stamp = '' WHERE document = new.document AND passage IN
        (-1, (SELECT max(passage) FROM suggestions WHERE document = new.document AND passage <= new.position));
END;

-- What stays with this copy, such as where each person left off, or to whom it was handed out.
CREATE TABLE state (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
