"""Phone motion: raw sensor streams in, one checked 50 Hz recording and its windows out."""
