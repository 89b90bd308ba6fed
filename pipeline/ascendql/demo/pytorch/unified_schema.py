"""The tables and enumerations of the unified database. Columns are integers unless marked otherwise."""

from __future__ import annotations

from ascendql.demo.units import NA

TOTALS = " ".join(
    f"{edge}Total{kind}" for edge in ("allocation", "release") for kind in ("Allocated", "Reserved", "Active")
)
TABLES = {
    "STRING_IDS": "id:K value:T",
    "META_DATA": "name:T value:T",
    "SESSION_TIME_INFO": "startTimeNs endTimeNs",
    "NPU_INFO": "id name:T",
    "HOST_INFO": "hostUid:T hostName:T",
    "RANK_DEVICE_MAP": "rankId deviceId",
    "AICORE_FREQ": "deviceId timestampNs:N freq",
    "TASK": "startNs endNs deviceId connectionId globalTaskId globalPid taskType contextId streamId taskId modelId",
    "COMPUTE_TASK_INFO": "name globalTaskId:K blockDim mixBlockDim taskType opType inputFormats inputDataTypes "
    "inputShapes outputFormats outputDataTypes outputShapes attrInfo opState hf32Eligible",
    "COMMUNICATION_SCHEDULE_TASK_INFO": "name globalTaskId:K taskType opType",
    "TASK_PMU_INFO": "globalTaskId name value:N",
    "COMMUNICATION_OP": "opName startNs endNs connectionId groupName opId:K relay retry dataType algType count:N "
    "opType deviceId",
    "COMMUNICATION_TASK_INFO": "name globalTaskId taskType planeId groupName notifyId rdmaType srcRank dstRank "
    "transportType size dataType linkType opId isMaster",
    "CANN_API": "startNs endNs type globalTid connectionId:K name",
    "PYTORCH_API": "startNs:T endNs:T globalTid connectionId name sequenceNumber fwdThreadId inputDtypes inputShapes "
    "callchainId type",
    "CONNECTION_IDS": "id connectionId",
    "PYTORCH_CALLCHAINS": "id stack stackDepth",
    "STEP_TIME": "id startNs endNs",
    "GC_RECORD": "startNs endNs globalTid",
    "MSTX_EVENTS": "startNs endNs eventType rangeId category message globalTid endGlobalTid domainId connectionId",
    "MEMORY_RECORD": "component timestamp totalAllocated totalReserved totalActive streamPtr deviceId",
    "OP_MEMORY": "name size allocationTime releaseTime activeReleaseTime duration activeDuration "
    f"{TOTALS} streamPtr deviceId",
}


def hccl_enum(names: str) -> dict[str, int]:
    return {name: index for index, name in enumerate(names.split())} | {NA: 65534, "INVALID_TYPE": 65535}


API_TYPES = {
    "runtime": 5000,
    "communication": 5500,
    "node": 10000,
    "model": 15000,
    "acl": 20000,
    "op": 50001,
    "queue": 50002,
    "trace": 50003,
    "mstx": 50004,
}
DATA_TYPES = hccl_enum("INT8 INT16 INT32 FP16 FP32 INT64 UINT64 UINT8 UINT16 UINT32 FP64 BFP16 INT128")
LINKS = hccl_enum("ON_CHIP HCCS PCIE ROCE SIO HCCS_SW STANDARD_ROCE")
TRANSPORTS = hccl_enum("SDMA RDMA LOCAL")
RDMA_TYPES = hccl_enum(
    "RDMA_SEND_NOTIFY RDMA_SEND_PAYLOAD RDMA_PAYLOAD_PREPARE RDMA_PAYLOAD_CHECK RDMA_PAYLOAD_ACK RDMA_SEND_OP"
)
MSTX_TYPES = {"marker": 0, "push/pop": 1, "start/end": 2, "marker_ex": 3}
ENUMS = {
    "ENUM_API_TYPE": API_TYPES,
    "ENUM_HCCL_DATA_TYPE": DATA_TYPES,
    "ENUM_HCCL_LINK_TYPE": LINKS,
    "ENUM_HCCL_TRANSPORT_TYPE": TRANSPORTS,
    "ENUM_HCCL_RDMA_TYPE": RDMA_TYPES,
    "ENUM_MSTX_EVENT_TYPE": MSTX_TYPES,
}
TABLES |= dict.fromkeys(ENUMS, "id:K name:T")
