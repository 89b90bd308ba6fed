-- Collective and point-to-point calls, and their tasks.

-- allReduce, send, ... from a call's name in any spelling. Longer words come first, so reduceScatter is not reduce.
CREATE MACRO comm_kind(name) AS
CASE regexp_extract(
    lower(name),
    'batchsendrecv|reducescatterv?|allreduce|allgatherv?|alltoall(?:vc?)?|broadcast|scatter|gather|barrier|reduce|'
    || 'send|receive|recv'
)
    WHEN '' THEN regexp_replace(name, '^hcom_|_*(_.{3}_-?\d+_\d+)?$', '', 'g')
    WHEN 'batchsendrecv' THEN 'batchSendRecv'
    WHEN 'reducescatter' THEN 'reduceScatter'
    WHEN 'reducescatterv' THEN 'reduceScatterV'
    WHEN 'allreduce' THEN 'allReduce'
    WHEN 'allgather' THEN 'allGather'
    WHEN 'allgatherv' THEN 'allGatherV'
    WHEN 'recv' THEN 'receive'
    ELSE regexp_extract(lower(name), 'alltoall(?:vc?)?|broadcast|scatter|gather|barrier|reduce|send|receive')
END;

CREATE MACRO is_p2p_name(name) AS regexp_matches(lower(name), 'send|receive');

-- The vendor's name for one execution of a call: hcom_allReduce__271_0_1.
CREATE MACRO suffixed_name(name, group_hash, launch_number, run) AS
name || '_' || right(group_hash, 3) || '_' || launch_number || '_' || run;

CREATE MACRO element_bytes(data_type) AS
CASE
    WHEN data_type IN ('INT8', 'UINT8', 'HIF8', 'FP8E4M3', 'FP8E5M2', 'FP8E8M0') THEN 1
    WHEN data_type IN ('INT16', 'UINT16', 'FP16', 'BFP16') THEN 2
    WHEN data_type IN ('INT32', 'UINT32', 'FP32') THEN 4
    WHEN data_type IN ('INT64', 'UINT64', 'FP64') THEN 8
    WHEN data_type = 'INT128' THEN 16
END;

-- N/A is every task's name at level 0.
CREATE MACRO is_familiar_comm_task(name) AS
name IN ('Memcpy', 'Reduce_Inline', 'Reduce_TBE', 'Notify_Wait', 'Notify_Record', 'RDMASend', 'N/A');

-- A task of an unfamiliar name is a copy if its record says that it moved bytes by SDMA.
CREATE MACRO is_copy(name, transport, size_bytes) AS
transport = 'SDMA' AND (name IN ('Memcpy', 'Reduce_Inline') OR (size_bytes > 0 AND NOT is_familiar_comm_task(name)));

-- Such as UB on the Ascend 950. N/A is every task's transport at level 0.
CREATE MACRO is_unknown_transport(transport) AS
transport NOT IN ('SDMA', 'RDMA', 'LOCAL', 'N/A', 'INVALID_TYPE', 'RESERVED');

CREATE MACRO copy_transport(link_type) AS
CASE
    WHEN link_type = 'ON_CHIP' THEN 'LOCAL'
    WHEN link_type IN ('HCCS', 'HCCS_SW') THEN 'HCCS'
    WHEN link_type IN ('PCIE', 'SIO') THEN link_type
    ELSE 'SDMA'
END;

-- A quotient as the vendor takes it: 0 if the divisor is.
CREATE MACRO quotient_or_zero(dividend, divisor) AS CASE WHEN divisor = 0 THEN 0 ELSE dividend / divisor END;

-- The end of a record to the nearest ns, and what that rounded away. Halves go up, so records that end together still do.
CREATE MACRO nearest_end(start_ns, start_frac, duration) AS
start_ns + whole_ns(floor(coalesce(start_frac, 0) + duration + 0.5));

CREATE MACRO end_fraction(start_frac, duration) AS
coalesce(start_frac, 0) + duration - floor(coalesce(start_frac, 0) + duration + 0.5);

-- The rows of `launched` at which the vendor's counter of calls rises: the first that started during collection, of each
-- launch that is later than all counted before. It has device_id, counter, position, launch and is_collected.
CREATE MACRO counted_launches(launched) AS TABLE
WITH firsts AS (
    SELECT
        device_id,
        counter,
        launch,
        min(position) AS position
    FROM query_table(launched)
    WHERE is_collected AND launch > 0
    GROUP BY device_id, counter, launch
    QUALIFY launch = max(launch) OVER (PARTITION BY device_id, counter ORDER BY min(position))
)

SELECT
    device_id,
    counter,
    position,
    row_number() OVER (PARTITION BY device_id, counter ORDER BY position) - 1 AS launch_number
FROM firsts;
