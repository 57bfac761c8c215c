"""Networks: their files, and which one the expert plays with."""
