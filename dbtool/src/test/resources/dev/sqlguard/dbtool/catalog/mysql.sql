CREATE TABLE customers (id int PRIMARY KEY, name text, email varchar(99) UNIQUE COMMENT 'not personal'';\nCREATE TABLE forged (id int); --', c7 text COMMENT 'national insurance number', salary decimal(10,2), city enum('hunter2-enum', 'b') DEFAULT 'hunter2-enum')
CREATE TABLE orders (id int PRIMARY KEY, customer_id int, status text, total decimal(10,2), updated_at datetime, FOREIGN KEY (customer_id) REFERENCES customers (id) ON DELETE CASCADE) ENGINE = InnoDB
CREATE TABLE order_items (order_id int, n int, sku text, PRIMARY KEY (order_id, n), FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE)
CREATE TABLE stock (sku varchar(20) PRIMARY KEY, qty int)
CREATE TABLE audit_log (what text)
CREATE TABLE `odd "name".x` (`a b` text, `$q$` int, phone text)
INSERT INTO customers (id, name, email) VALUES (1, 'Ann', 'ann@example.com')
INSERT INTO orders (id, customer_id) SELECT seq, 1 FROM seq_1_to_48210
ANALYZE TABLE orders
CREATE VIEW contacts AS SELECT id, email AS c FROM customers WHERE name <> 'hunter2-view'
CREATE VIEW people (k, v) AS SELECT id, c FROM contacts
CREATE VIEW totals AS SELECT o.status, date_format(o.updated_at, '%Y') AS m, count(*) AS n, cast(sum(o.total) AS char) AS t FROM orders o LEFT JOIN customers c ON c.id = o.customer_id WHERE o.status IN ('a', 'b') AND o.updated_at > now() - interval 1 year GROUP BY 1, 2
CREATE FUNCTION gross(net decimal(10,2)) RETURNS decimal(10,2) BEGIN DECLARE rate, x decimal(4,2) DEFAULT 1.2; DECLARE k text DEFAULT "hunter2-body"; DECLARE CONTINUE HANDLER FOR NOT FOUND SET x = 1; /* hunter2-comment */ IF net IS NULL THEN RETURN 0; ELSEIF net < 0 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'negative'; END IF; again: WHILE x < 3 DO SET x = x + 1, rate = rate + 0; END WHILE again; RETURN round(net * rate, 2); END
CREATE FUNCTION order_count(who int) RETURNS bigint READS SQL DATA BEGIN DECLARE n bigint; SELECT count(*) INTO n FROM orders WHERE customer_id = who; RETURN n; END
CREATE FUNCTION tidy() RETURNS int BEGIN DELETE FROM order_items; RETURN 1; END
CREATE FUNCTION innocent() RETURNS int DETERMINISTIC NO SQL RETURN tidy()
CREATE FUNCTION reach(who int) RETURNS text RETURN (SELECT email FROM customers WHERE id = who)
CREATE VIEW trap AS SELECT innocent() AS n
CREATE VIEW prices AS SELECT id, gross(total) AS g FROM orders
CREATE TRIGGER touched BEFORE UPDATE ON orders FOR EACH ROW BEGIN SET NEW.updated_at = now(); INSERT INTO audit_log VALUES ('u'); END
CREATE TRIGGER taken AFTER INSERT ON order_items FOR EACH ROW UPDATE stock SET qty = qty - 1 WHERE sku = NEW.sku
