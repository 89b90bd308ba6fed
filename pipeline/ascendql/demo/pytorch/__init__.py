"""The simulated run as `torch_npu.profiler` records and exports it."""
