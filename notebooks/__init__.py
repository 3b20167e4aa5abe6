"""Lets the chapters ship in the wheel, for `fairlib-course copy`."""
