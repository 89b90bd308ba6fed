"""What the commands and the report ask of a finished result: its summary, findings, top kernels and changes."""
