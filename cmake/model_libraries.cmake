# Libraries that read model files.
