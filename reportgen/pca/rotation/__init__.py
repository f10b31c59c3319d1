"""Rotations, and whether one is worth making."""
