"""Reading and writing picture and sound."""
