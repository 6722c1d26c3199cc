"""Reading and writing files. `registry` lists the formats; start from `reading` and `writing`."""
