"""The database's answers as files that another project keeps."""
