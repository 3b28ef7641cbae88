"""What tests and benchmarks share: servers, a browser and sample items."""
