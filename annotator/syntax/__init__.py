"""spaCy pipelines, one dependency scheme (UD) and Alpino phrase trees."""
