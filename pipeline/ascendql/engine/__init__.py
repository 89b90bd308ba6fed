"""Parses, orders, runs and audits stages. It knows nothing of Ascend."""
