"""An offline annotation workbench for English and Dutch."""
