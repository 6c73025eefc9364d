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
