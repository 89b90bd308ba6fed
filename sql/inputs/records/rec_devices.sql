-- One row per device.
-- version: 1
-- grain: device_id
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS chip_id,        -- platform_version
    NULL::VARCHAR AS chip,          -- the product's name, where the input gives that and no id
    NULL::BIGINT AS cube_cores,
    NULL::BIGINT AS vector_cores,
    NULL::DOUBLE AS core_mhz,       -- rated
    NULL::VARCHAR AS tasks_source,
    NULL::BIGINT AS begin_ns,       -- start of collection; what starts earlier is warm-up
    NULL::BIGINT AS synced_ns,      -- when its counter was synchronised with the host's
    NULL::BIGINT AS end_ns,         -- end of collection
    NULL::BIGINT AS skew_ns,        -- how much later the vendor's script engine dates the device's instants
    NULL::BIGINT AS span_start_ns,  -- the span, only where the input states one
    NULL::BIGINT AS span_end_ns
WHERE FALSE
