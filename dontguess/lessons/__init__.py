"""The simulations behind Learn: one module a lesson, all seeded and pure."""
