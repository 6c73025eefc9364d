"""What WebAnno TSV, UIMA XMI and FoLiA share: typed annotations with features, and our layers as those."""
