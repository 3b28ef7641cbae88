"""Packs, interface texts, published figures and recorded runs."""
