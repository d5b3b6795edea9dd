"""Pattern files. A reader takes a file's text and gives `Contents`; a writer does the reverse."""
