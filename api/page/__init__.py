"""The page's files, and the answers that it needs beside those of the /v1 routes."""
