"""Lets the lectures ship in the wheel, for `fairlib-course slides`."""
