-- One row per device and numeric task type of its log that has a name.
-- version: 1
-- grain: device_id, code
WITH vocabularies AS (
    SELECT
        device_id,
        [
            'AI_CORE', 'AI_CPU', 'AIV_SQE', 'PLACE_HOLDER_SQE', 'EVENT_RECORD_SQE', 'EVENT_WAIT_SQE',
            'NOTIFY_RECORD_SQE', 'NOTIFY_WAIT_SQE', 'WRITE_VALUE_SQE'
        ] || CASE
            WHEN chip_id IN (2, 3, 4) THEN ['SDMA_SQE', 'MAX_SQE']
            ELSE [
                'VQ6_SQE', 'TOF_SQE', 'SDMA_SQE', 'VPC_SQE', 'JPEGE_SQE', 'JPEGD_SQE', 'DSA_SQE', 'ROCCE_SQE',
                'PCIE_DMA_SQE', 'HOST_CPU_SQE', 'CDQM_SQE', 'C_CORE_SQE'
            ]
        END AS names
    FROM src_devices
    WHERE chip_id IN (2, 3, 4, 5, 7, 8, 11)
)

SELECT
    device_id,
    CAST(generate_subscripts(names, 1) - 1 AS VARCHAR) AS code,
    unnest(names) AS name
FROM vocabularies
