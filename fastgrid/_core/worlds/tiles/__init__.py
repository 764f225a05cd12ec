"""The world whose nodes are tiles of cells."""
