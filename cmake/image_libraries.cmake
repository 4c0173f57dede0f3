# Libraries that read and write image files.
