-- What the stages across captures share.

-- The same for a group on all its ranks. A text export at level 0 has only the three digits in a call's name.
CREATE MACRO group_key(hashed, named, call_name) AS
coalesce(hashed, named, regexp_extract(call_name, '__(\d+)_\d+_\d+$', 1));

-- Of two middle values, the smaller: so one of two ranks is measured against the other, not against their mean.
CREATE MACRO low_median(x) AS quantile_disc(x, 0.5);

-- The idle share of a one-forward-one-backward pipeline whose stages are equal.
CREATE MACRO even_bubble_share(stages, microbatches) AS
CASE WHEN stages > 1 THEN (stages - 1) / (microbatches + stages - 1) END;

-- Unknown if any value is, since the parts of a whole would no longer add up.
CREATE MACRO whole_mean(x) AS CASE WHEN count(x) = count(*) THEN avg(x) END;
