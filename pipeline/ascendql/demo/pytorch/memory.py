"""PyTorch's caching allocator."""

from __future__ import annotations

from ascendql.demo.pytorch.records import Allocation, Batch, Usage

WEIGHTS = 1_900 * 2**20
SEGMENT = 20 * 2**20


class Allocator:
    """Tensors are released last in, first out. Reserved memory grows by segments and is never given back."""

    def __init__(self) -> None:
        self.allocated = self.reserved = self.peak = WEIGHTS
        self.live: list[Allocation] = []

    def change(self, batch: Batch, time: int, size: int) -> Usage:
        self.allocated += size
        self.peak = max(self.peak, self.allocated)
        self.reserved = -(-self.peak // SEGMENT) * SEGMENT
        batch.usage.append(Usage(time, self.allocated, self.reserved))
        return batch.usage[-1]

    def allocate(self, batch: Batch, time: int, operator: str, size: int, for_good: bool = False) -> None:
        allocation = Allocation(operator, size, self.change(batch, time, size))
        (batch.allocations if for_good else self.live).append(allocation)

    def release(self, batch: Batch, time: int) -> None:
        allocation = self.live.pop()
        batch.allocations.append(allocation._replace(released=self.change(batch, time, -allocation.size)))
