"""Spreadsheets: CSV, TSV and workbooks of characters, distances, words or splits."""
