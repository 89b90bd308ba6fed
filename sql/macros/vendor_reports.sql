-- Parts of communication.json and communication_matrix.json.

-- The entry that sums all calls comes last.
CREATE MACRO total_entry_id() AS 9223372036854775807;

CREATE MACRO four_place_quotient(dividend, divisor) AS round(quotient_or_zero(dividend, divisor), 4);

CREATE MACRO json_member(title, content) AS CAST(to_json(title) AS VARCHAR) || ':' || CAST(content AS VARCHAR);

-- An object of a list of json_member, in the same order on every run.
CREATE MACRO json_members(members) AS
CAST('{' || coalesce(array_to_string(list_sort(members), ','), '') || '}' AS JSON);

CREATE MACRO bandwidth_info(size_bytes, duration, large_share, sizes) AS json_object(
    'Transit Size(MB)', size_bytes / 1e6,
    'Transit Time(ms)', duration / 1e6,
    'Bandwidth(GB/s)', four_place_quotient(size_bytes, duration),
    'Large Packet Ratio', round(large_share, 4),
    'Size Distribution', sizes
);
