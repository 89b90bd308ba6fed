"""Parses, orders, runs and audits SQL stages. It knows nothing of Ascend."""
