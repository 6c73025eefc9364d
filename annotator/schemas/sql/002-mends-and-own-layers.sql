-- Mends of the text are records too. SQLite can change a CHECK only by making the table again.
ALTER TABLE records RENAME TO former_records;
CREATE TABLE records (
    id        TEXT PRIMARY KEY,  -- unique across copies of the project
    kind      TEXT NOT NULL CHECK (kind IN ('document', 'item', 'review', 'tree', 'scheme', 'mend')),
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
INSERT INTO records SELECT * FROM former_records ORDER BY rowid;
DROP TABLE former_records;
CREATE INDEX records_by_place ON records (kind, document, layer, position);
CREATE INDEX records_by_person ON records (document, kind, layer, annotator) WHERE body IS NOT NULL;
CREATE INDEX records_by_lemma ON records (layer, lemma) WHERE lemma IS NOT NULL;
CREATE INDEX records_in_clash ON records (clash) WHERE clash IS NOT NULL;
CREATE INDEX records_unsure ON records (annotator) WHERE json_extract(body, '$.unsure');

-- Suggestions follow the trees, also through undo.
CREATE TRIGGER tree_added AFTER INSERT ON records WHEN new.kind = 'tree' BEGIN
    UPDATE suggestions SET stamp = '' WHERE document = new.document AND passage IN
        (-1, (SELECT max(passage) FROM suggestions WHERE document = new.document AND passage <= new.position));
END;
CREATE TRIGGER tree_changed AFTER UPDATE ON records WHEN new.kind = 'tree' BEGIN
    UPDATE suggestions SET stamp = '' WHERE document = new.document AND passage IN
        (-1, (SELECT max(passage) FROM suggestions WHERE document = new.document AND passage <= new.position));
END;

-- `texts` keeps the original, which is revision 1. Any other revision that a record names is the original
-- with only those mends that lay in or against the record when it was written.
CREATE TABLE revisions (
    document TEXT NOT NULL,
    revision INTEGER NOT NULL,   -- a hash of the mends
    mends    TEXT NOT NULL,      -- JSON
    PRIMARY KEY (document, revision)
);

-- How a mended document now reads. It follows from the records, and stays with this copy.
CREATE TABLE editions (
    document TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,   -- negative, and different whenever the text or its passages are
    length   INTEGER NOT NULL,   -- of the original
    mends    TEXT NOT NULL,      -- JSON: those that stand
    bridges  TEXT NOT NULL,      -- JSON: the trees that join passages
    passages TEXT NOT NULL
);

-- A layer of the project's own is the scheme 'layer:NAME', whose body is its definition. Work that was
-- imported under an unknown name gets one here: its shape, and its labels with the colours in turn.
WITH foreign_items AS MATERIALIZED (
    SELECT layer, id, annotator, json_extract(body, '$.label') AS label, json_extract(body, '$.parent') AS parent,
        json_extract(body, '$.fragments') IS NOT NULL AS is_placed,
        json_extract(body, '$.parent') IS NOT NULL AND json_extract(body, '$.target') IS NOT NULL AS is_link
    FROM records WHERE kind = 'item' AND layer NOT IN (
        'signs', 'clauses', 'roles', 'coreference', 'aspects', 'discourse', 'simplification', 'ratings',
        'system-outputs', 'readability', 'sentiment'
    ) AND json_valid(body)
), shapes AS MATERIALIZED (
    SELECT layer, min(annotator) AS annotator, CASE
        WHEN max(parent IS NULL AND NOT is_placed) AND max(parent IS NOT NULL) THEN 'chain'
        WHEN max(parent IS NOT NULL AND is_placed) THEN 'predicate'
        WHEN max(is_link) THEN 'link'
        WHEN max(is_placed) THEN 'span'
        ELSE 'document' END AS shape
    FROM foreign_items GROUP BY layer
), labels AS MATERIALIZED (
    SELECT layer, is_link AND shape = 'link' AS of_links, label,
        row_number() OVER (PARTITION BY layer, is_link AND shape = 'link' ORDER BY count(*) DESC, label) - 1 AS rank
    FROM foreign_items JOIN shapes USING (layer) WHERE label IS NOT NULL AND (shape != 'chain' OR is_link)
    GROUP BY 1, 2, 3 ORDER BY 1, 2, 4
), lists AS (
    SELECT layer, of_links, json_group_array(json_object(
        'name', '',
        'hue', json_extract('["blue", "orange", "green", "purple", "red", "teal"]', '$[' || (rank % 6) || ']'),
        'labels', json_array(json_object('name', label))
    )) AS list FROM labels WHERE rank < 2000 GROUP BY 1, 2
)
INSERT OR IGNORE INTO records (id, kind, document, layer, annotator, revision, position, body, lineage)
SELECT 'layer:' || layer, 'scheme', '', layer, annotator, 1, 0, json_object(
    'name', layer,
    'title', upper(substr(layer, 1, 1)) || substr(layer, 2),
    'shape', shape,
    'noun', CASE shape WHEN 'chain' THEN 'mention' WHEN 'link' THEN 'span' ELSE shape END,
    'groups', json(coalesce((SELECT list FROM lists WHERE lists.layer = shapes.layer AND NOT of_links), '[]')),
    'links', json(coalesce((SELECT list FROM lists WHERE lists.layer = shapes.layer AND of_links), '[]'))
), '000000000000' FROM shapes;

-- A novel has a review for each sentence, and all of a layer's are read when it is shown.
CREATE INDEX records_reviewed ON records (kind, layer, annotator, document, position, body)
WHERE kind = 'review' AND body IS NOT NULL;

-- The verb list is counted from this alone, without reading each of a common verb's many records.
CREATE INDEX records_by_roleset ON records (layer, lemma, json_extract(body, '$.label'), document, annotator)
WHERE lemma IS NOT NULL AND body IS NOT NULL AND json_extract(body, '$.status') IS NULL;
