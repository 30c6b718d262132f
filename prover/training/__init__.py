"""Learns retrievers, policies and value models from traces."""
