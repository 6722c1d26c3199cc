"""Compiling, threads and process tuning. No other package touches these."""
