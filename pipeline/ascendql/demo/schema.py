"""The tables of a split SQLite capture: which file holds each, and its columns."""

from __future__ import annotations

from collections.abc import Iterable

CUBE_PIPES = ("mac", "scalar", "mte1", "mte2", "fixpipe")
VECTOR_PIPES = ("vec", "mac", "scalar", "mte1", "mte2", "mte3")


def counter_columns(core: str, pipes: Iterable[str], extra: Iterable[str] = ()) -> str:
    names = ["total_time", "total_cycles"]
    for pipe in pipes:
        names += [f"{pipe}_time", f"{pipe}_ratio" + ("_extra" if pipe in extra else "")]
    return " ".join(f"{core}_{name}:N" for name in [*names, "icache_miss_rate"])


SQL_TYPES = {"": "INTEGER", "N": "NUMERIC", "R": "REAL", "T": "TEXT", "K": "INTEGER PRIMARY KEY"}
FLIP_COLUMNS = "stream_id timestamp:N task_id flip_num"
STEP_COLUMNS = "index_id model_id step_start step_end iter_id"
SCHEMA: dict[str, tuple[str, str]] = {
    "HostTask": (
        "runtime",
        "model_id request_id stream_id task_id context_ids:T batch_id task_type:T kernel_name:T device_id "
        "timestamp:N connection_id thread_id:N",
    ),
    "TaskInfo": (
        "ge_info",
        "model_id op_name:T stream_id task_id block_num mix_block_num op_state:T task_type:T op_type:T index_id "
        "thread_id timestamp:N batch_id tensor_num input_formats:T input_data_types:T input_shapes:T "
        "output_formats:T output_data_types:T output_shapes:T device_id context_id op_flag:T hashid:T "
        "grid_dim:T block_dim:T",
    ),
    "HCCLOP": (
        "hccl",
        "device_id model_id index_id thread_id op_name:T task_type:T op_type:T begin:R end:R is_dynamic:T "
        "connection_id kfc_connection_id relay retry data_type:T alg_type:T count:N group_name:T",
    ),
    "HCCLTask": (
        "hccl",
        "model_id index_id name:T group_name:T plane_id timestamp:N duration:R stream_id task_id context_id "
        "batch_id device_id is_master local_rank remote_rank transport_type:T size:R data_type:T link_type:T "
        "notify_id:T rdma_type:T thread_id rank_size",
    ),
    "ApiData": ("api_event", "struct_type:T id:T level:T thread_id item_id:T start end connection_id"),
    "GeHashInfo": ("ge_hash", "hash_key:T hash_value:T"),
    "ModelName": ("ge_model_info", "model_id model_name:T"),
    "HostTaskFlip": ("rts_track", FLIP_COLUMNS),
    "Mc2CommInfo": (
        "mc2_comm_info",
        "group_name:T rank_size rank_id usr_rank_id aicpu_kfc_stream_id comm_stream_ids:T",
    ),
    "AcsqTask": ("soc_log", "stream_id task_id acc_id task_type:T start_time end_time task_time"),
    "FftsLog": ("soc_log", "stream_id task_id subtask_id thread_id:T subtask_type ffts_type task_type:T task_time"),
    "SubtaskTime": (
        "soc_log",
        "subtask_id task_id stream_id subtask_type:T ffts_type start_time:N end_time:N dur_time:N thread_id",
    ),
    "StepTrace": ("step_trace", "index_id model_id timestamp:N stream_id task_id tag_id"),
    "DeviceTaskFlip": ("step_trace", FLIP_COLUMNS),
    "step_trace_data": ("step_trace", STEP_COLUMNS),
    "StepTime": ("step_trace", STEP_COLUMNS),
    "training_trace": (
        "trace",
        "device_id model_id iteration_id FP_start BP_end iteration_end iteration_time fp_bp_time "
        "grad_refresh_bound data_aug_bound",
    ),
    "all_reduce": ("trace", "device_id model_id index_id iteration_end start end"),
    "get_next": ("trace", "model_id index_id start_time end_time"),
    "AiCpuData": (
        "ai_cpu",
        "stream_id task_id sys_start sys_end node_name:T compute_time:R memcpy_time:R task_time:R "
        "dispatch_time:R total_time:R",
    ),
    "DataQueue": ("data_preprocess", "node_name:T queue_size start_time:R end_time:R duration:R"),
    "KfcInfo": (
        "kfc_info",
        "timestamp:N op_name:T ccl_tag:T group_name:T local_rank remote_rank rank_size work_flow_mode plane_id "
        "context_id notify_id:T stage:T role:T duration_estimated src_addr:T dst_addr:T size op_type:T "
        "data_type:T link_type:T transport_type:T rdma_type:T stream_id task_id",
    ),
    "DeviceHcclOpInfo": (
        "kfc_info",
        "timestamp:N relay retry data_type:T alg_type:T count:N group_name:T stream_id task_id rank_size source",
    ),
    "AicpuMasterStreamHcclTask": ("kfc_info", "timestamp:N aicpu_stream_id aicpu_task_id stream_id task_id type"),
    "MetricSummary": (
        "metric_summary",
        f"{counter_columns('aic', CUBE_PIPES, ('mac', 'mte1'))} {counter_columns('aiv', VECTOR_PIPES)} "
        "task_id stream_id subtask_id task_type start_time end_time ffts_type core_type batch_id",
    ),
    "AscendTask": (
        "ascend_task",
        "model_id index_id stream_id task_id context_id batch_id start_time:N duration:N host_task_type:T "
        "device_task_type:T connection_id",
    ),
    "HCCLTaskSingleDevice": (
        "hccl_single_device",
        "model_id index_id op_name:T iteration hccl_name:T group_name:T first_timestamp:N plane_id timestamp:N "
        "duration:R is_dynamic:R task_type:T op_type:T connection_id is_master stream_id task_id "
        "duration_estimated local_rank remote_rank transport_type:T size data_type:T link_type:T bandwidth:R "
        "context_id notify_id:T batch_id rdma_type:T rank_size",
    ),
    "HCCLOpSingleDevice": (
        "hccl_single_device",
        "model_id op_name:T task_type:T op_type:T timestamp:N relay retry data_type:T alg_type:T count:N "
        "group_name:T connection_id rank_size",
    ),
    "HcclOpReport": ("hccl_single_device", "op_type:T occurrences:T total_time:N min:N avg:N max:N ratio:T"),
}
TIME_COLUMN = {
    "AcsqTask": 4,
    "FftsLog": 7,
    "SubtaskTime": 5,
    "StepTrace": 2,
    "DeviceTaskFlip": 1,
    "AiCpuData": 3,
    "AscendTask": 6,
}
