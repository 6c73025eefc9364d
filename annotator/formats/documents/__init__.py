"""Texts out of word processors, web pages and PDFs: a file is a document."""
