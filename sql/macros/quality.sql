-- The size of a loss, for the table quality.

-- " That is about 4.2 ms, 25.0% of the kernels' time." Empty for a note that has no share.
CREATE MACRO loss_in_words(loss) AS coalesce(
    ' That is ' || if(loss.is_estimate, 'about ', '') || coalesce(as_time(loss.ns) || ', ', '')
    || format('{:.1f}', 100 * loss.share) || '% of the ' || CASE loss.concerns
        WHEN 'comm_ops' THEN 'communication calls'
        WHEN 'comm_tasks' THEN 'communication tasks'
        WHEN 'api_calls' THEN 'host calls'
        ELSE loss.concerns
    END || if(loss.ns IS NULL, '.', ''' time.'),
    ''
);

-- The duration of a record that was set aside, if it is under a second. A longer one may be the fault.
CREATE MACRO credible_ns(duration) AS CASE WHEN duration BETWEEN 0 AND 1e9 THEN whole_ns(duration) END;
