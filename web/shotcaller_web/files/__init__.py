"""Where files are kept, in a folder or in S3, and how they are served and removed."""
