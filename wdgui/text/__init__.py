"""Every sentence about a run, made from the facts that it records."""
