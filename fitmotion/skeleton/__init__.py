"""Skeletons: joints in any of several layouts in, one checked type with named joints out."""
