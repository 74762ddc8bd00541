\set first random(1, 120000)
SELECT count(*) FROM (
  SELECT aid / 2, filler, sum(abalance) FROM pgbench_accounts WHERE aid BETWEEN :first AND :first + 80000 GROUP BY 1, 2
) AS totals;
