-- H2 in memory: indexes, joins, grouping, window functions, recursion and a rolled-back transaction.
CREATE TABLE customer(id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, region INT);
CREATE TABLE purchase(id INT PRIMARY KEY, customer INT REFERENCES customer(id), amount DECIMAL(10, 2), made DATE);
INSERT INTO customer SELECT x, 'customer ' || x, MOD(x * 7, 11) FROM SYSTEM_RANGE(1, 3 * @size);
INSERT INTO purchase SELECT x, 1 + MOD(x * 31, 3 * @size), MOD(x * 7919, 10000) / 100.0,
    DATEADD(DAY, MOD(x, 365), DATE '2020-01-01') FROM SYSTEM_RANGE(1, 40 * @size);
CREATE INDEX by_date ON purchase(made);
SELECT region, COUNT(*), SUM(amount), MAX(made) FROM customer c JOIN purchase p ON p.customer = c.id
    GROUP BY region ORDER BY region;
SELECT name, total, RANK() OVER (ORDER BY total DESC) FROM
    (SELECT name, SUM(amount) total FROM customer c JOIN purchase p ON p.customer = c.id GROUP BY name)
    ORDER BY total DESC, name LIMIT 5;
SET AUTOCOMMIT OFF;
UPDATE purchase SET amount = amount * 2 WHERE made < DATE '2020-04-01';
DELETE FROM purchase WHERE MOD(id, 5) = 0;
SELECT COUNT(*), SUM(amount) FROM purchase;
ROLLBACK;
SELECT COUNT(*), SUM(amount) FROM purchase;
WITH RECURSIVE fibonacci(n, a, b) AS
    (SELECT 1, CAST(0 AS BIGINT), CAST(1 AS BIGINT) UNION ALL SELECT n + 1, b, a + b FROM fibonacci WHERE n < 60)
    SELECT MAX(b) FROM fibonacci;
SELECT RAWTOHEX(HASH('SHA-256', LISTAGG(REGEXP_REPLACE(name, '(\d)', '<$1>')) WITHIN GROUP (ORDER BY id))) FROM customer;
