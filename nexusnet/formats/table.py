from nexusnet.formats.tables.delimited import csv_text as csv_text
