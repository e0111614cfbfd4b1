CREATE TABLE customers (id INTEGER PRIMARY KEY, name text, email text UNIQUE /* not personal'; CREATE TABLE forged (id int); */, c7 text /* national insurance number */, salary numeric, city text DEFAULT 'hunter2-default')
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id int REFERENCES customers ON DELETE CASCADE, status text, total numeric, updated_at text)
CREATE TABLE order_items (order_id int REFERENCES orders ON DELETE CASCADE, n int, sku text, PRIMARY KEY (order_id, n)) WITHOUT ROWID
CREATE TABLE stock (sku text PRIMARY KEY, qty int)
CREATE TABLE audit_log (what text)
CREATE TABLE [odd "name".x] ("a b" text, "$q$" int, phone text)
INSERT INTO customers (name, email) VALUES ('Ann', 'ann@example.com')
WITH RECURSIVE g(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM g WHERE n < 48210) INSERT INTO orders (id, customer_id) SELECT n, 1 FROM g
CREATE VIEW contacts AS SELECT id, email AS c FROM customers /* hunter2-comment */ WHERE name <> 'hunter2-view' AND name <> "hunter2-quoted"
CREATE VIEW people (k, v) AS SELECT id, c FROM contacts
CREATE VIEW totals AS SELECT o.status, strftime('%Y', o.updated_at) AS m, count(*) AS n FROM orders o WHERE o.status IN ('a', 'b') GROUP BY 1, 2
CREATE VIEW broken AS SELECT * FROM gone
CREATE VIRTUAL TABLE search USING fts5(body)
CREATE TRIGGER touched AFTER UPDATE OF status, total ON orders WHEN new.status <> old.status BEGIN UPDATE orders SET updated_at = datetime('now') WHERE id = new.id; INSERT INTO audit_log VALUES ('hunter2-body'); END
CREATE TRIGGER taken AFTER INSERT ON order_items BEGIN UPDATE stock SET qty = qty - 1 WHERE sku = new.sku; END
CREATE TRIGGER passed INSTEAD OF UPDATE ON contacts BEGIN UPDATE customers SET email = new.c WHERE id = old.id; END
CREATE TRIGGER passed_on INSTEAD OF UPDATE ON people BEGIN UPDATE contacts SET c = new.v WHERE id = old.k; END
