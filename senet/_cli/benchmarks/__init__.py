"""The measurements of `senet bench`. A section is a function of the seconds for each figure."""
