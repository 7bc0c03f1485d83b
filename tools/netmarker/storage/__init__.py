"""The forms of stored files: tables, records, archives and networks; and the output folder."""
