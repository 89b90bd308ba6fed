-- Words, figures and SQL text for findings.

CREATE MACRO say(lang, english, chinese) AS CASE WHEN lang = 'zh' THEN chinese ELSE english END;

CREATE MACRO as_time(ns) AS CASE
    WHEN ns >= 1e9 THEN printf('%.2f s', ns / 1e9)
    WHEN ns >= 1e6 THEN printf('%.1f ms', ns / 1e6)
    ELSE printf('%.1f us', ns / 1e3)
END;

CREATE MACRO as_percent(fraction) AS printf('%.0f%%', CAST(100 * fraction AS DOUBLE));

-- The first three different names of a list that is ordered by weight.
CREATE MACRO first_names(names) AS list_slice(
    list_filter(list_slice(names, 1, 200), (name, at_index) -> list_position(names, name) = at_index), 1, 3
);

CREATE MACRO as_names(names) AS array_to_string(names, ', ');

-- SQL for these values, to stand after IN. Control characters would not survive a terminal, so such text is spelled in hex.
CREATE MACRO sql_values(names) AS concat('(', array_to_string(list_transform(names, name -> CASE
    WHEN regexp_matches(name, '\pC') THEN 'decode(unhex(''' || hex(name) || '''))'
    ELSE '''' || replace(name, '''', '''''') || ''''
END), ', '), ')');
