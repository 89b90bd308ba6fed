"""The two JSON files at the top of a PyTorch capture."""

from __future__ import annotations

import json
from typing import Any

from ascendql.demo.device import Device
from ascendql.demo.training import MESH_GROUP, RING_GROUP
from ascendql.demo.units import MS

ENVIRONMENT = {
    "ASCEND_GLOBAL_LOG_LEVEL": "3",
    "HCCL_RDMA_TC": "",
    "HCCL_RDMA_SL": "",
    "ACLNN_CACHE_LIMIT": "",
    "HOST_CACHE_CAPACITY": "",
    "ASCEND_ENHANCE_ENABLE": "",
    "PYTORCH_NPU_ALLOC_CONF": "expandable_segments:True",
    "ASCEND_LAUNCH_BLOCKING": "",
}


def collection_end(device: Device) -> int:
    return device.now + MS


def job_metadata(device: Device) -> dict[str, Any]:
    ranks = device.settings.ranks
    return {
        "ENV_VARIABLES": ENVIRONMENT,
        "distributed_args": {
            "tensor_model_parallel_size": 1,
            "pipeline_model_parallel_size": 1,
            "data_parallel_size": ranks,
            "context_parallel_size": 1,
            "expert_model_parallel_size": 1,
            "sequence_parallel": False,
            "rank": device.rank,
            "world_size": ranks,
        },
        "parallel_group_info": {
            group: {"group_name": role, "group_rank": device.rank, "global_ranks": list(range(ranks))}
            for group, role in ((RING_GROUP, "default_group"), (MESH_GROUP, "dp"))
        },
    }


def write_metadata(device: Device, steps: int) -> None:
    capture, settings, end = device.capture, device.settings, collection_end(device)
    unified = settings.form == "unified"
    info = {
        "config": {
            "common_config": {
                "activities": ["ProfilerActivity.CPU", "ProfilerActivity.NPU"],
                "schedule": {"wait": 0, "active": steps, "warmup": 1, "repeat": 1, "skip_first": 0},
                "record_shapes": True,
                "profile_memory": True,
                "with_stack": True,
                "with_flops": False,
                "with_modules": True,
            },
            "experimental_config": {
                "_profiler_level": "Level0" if settings.level0 else "Level2",
                "_aic_metrics": "ACL_AICORE_NONE" if settings.level0 else "ACL_AICORE_PIPE_UTILIZATION",
                "_l2_cache": False,
                "_mstx": unified,
                "_data_simplification": True,
                "_export_type": ["db" if unified else "text"],
                "_gc_detect_threshold": 0.05,
            },
        },
        "start_info": {
            "syscnt_enable": True,
            "freq": 100,
            "start_cnt": capture.ticks(device.begin),
            "start_monotonic": capture.uptime + device.begin,
        },
        "end_info": {"collectionTimeEnd": capture.wall(end), "MonotonicTimeEnd": capture.uptime + end},
        "torch_npu_version": "2.7.1",
        "cann_version": "8.3.RC1",
        "rank_id": str(device.rank),
    }
    (capture.path / f"profiler_info_{device.rank}.json").write_text(json.dumps(info, indent=4))
    (capture.path / "profiler_metadata.json").write_text(json.dumps(job_metadata(device)))
