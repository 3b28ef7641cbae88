"""The Classroom tab, and the plain pages for the projector and the phones."""
