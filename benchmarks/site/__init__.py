"""The product as a whole: every page and command, load, faults and rest."""
