"""Porthole's benchmark. `make bench BENCH=--help` lists its parts and options."""
