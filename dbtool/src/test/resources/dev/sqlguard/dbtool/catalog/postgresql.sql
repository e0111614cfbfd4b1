CREATE TABLE customers (id serial PRIMARY KEY, name text, email text UNIQUE, c7 text, salary numeric(10,2), city text DEFAULT 'hunter2-default')
COMMENT ON COLUMN customers.c7 IS 'national insurance number'
COMMENT ON COLUMN customers.email IS E'not personal'';\nCREATE TABLE forged (id int); --'
CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers ON DELETE CASCADE, status text, total numeric(10,2), updated_at timestamptz)
CREATE TABLE order_items (order_id int REFERENCES orders ON DELETE CASCADE, n int, sku text, PRIMARY KEY (order_id, n))
CREATE TABLE stock (sku text PRIMARY KEY, qty int)
CREATE TABLE audit_log (what text)
CREATE TABLE "odd ""name"".x" ("a b" text, "$q$" int, "phone" text)
INSERT INTO customers (name, email) VALUES ('Ann', 'ann@example.com')
INSERT INTO orders (id, customer_id) SELECT g, 1 FROM generate_series(1, 48210) g
ANALYZE
CREATE VIEW contacts AS SELECT id, email AS c FROM customers WHERE name <> 'hunter2-view'
CREATE VIEW people (k, v) AS SELECT id, c FROM contacts
CREATE VIEW totals AS SELECT o.status, date_trunc('month', o.updated_at) AS m, count(*) AS n, sum(o.total)::numeric(12,2) AS t FROM orders o LEFT JOIN customers c ON c.id = o.customer_id WHERE o.status IN ('a', 'b') AND o.updated_at > now() - interval '1 year' GROUP BY 1, 2
CREATE FUNCTION gross(net numeric) RETURNS numeric LANGUAGE plpgsql AS $$ DECLARE rate numeric(4,2) := 1.2; key text := 'hunter2-body'; BEGIN /* hunter2-comment */ IF net IS NULL THEN RETURN 0; ELSIF net < 0 THEN RAISE EXCEPTION 'negative %', net; END IF; FOR i IN 1..3 LOOP rate = rate + 0; END LOOP; RETURN round(net * rate, 2); EXCEPTION WHEN division_by_zero OR numeric_value_out_of_range THEN RETURN NULL; END $$
CREATE FUNCTION order_count(who int) RETURNS bigint LANGUAGE plpgsql STABLE AS $$ DECLARE n bigint; BEGIN SELECT count(*) INTO STRICT n FROM orders WHERE customer_id = who; RETURN n; END; $$
CREATE FUNCTION tidy() RETURNS int LANGUAGE plpgsql AS $$ BEGIN DELETE FROM order_items; RETURN 1; END $$
CREATE FUNCTION innocent() RETURNS int LANGUAGE sql IMMUTABLE RETURN tidy()
CREATE FUNCTION reach(who int) RETURNS text LANGUAGE sql STABLE BEGIN ATOMIC SELECT email FROM customers WHERE id = who; END
CREATE FUNCTION everyone() RETURNS TABLE (a int, b text) LANGUAGE plpgsql AS $$ BEGIN RETURN QUERY SELECT id, email FROM customers; END $$
CREATE FUNCTION one(who int) RETURNS SETOF customers LANGUAGE sql AS 'SELECT * FROM customers WHERE id = who'
CREATE FUNCTION dynamic(t text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'TRUNCATE ' || t; END $$
CREATE VIEW trap AS SELECT innocent() AS n
CREATE VIEW prices AS SELECT id, gross(total) AS g FROM orders
CREATE MATERIALIZED VIEW frozen AS SELECT email AS e, tidy() AS n FROM customers WITH NO DATA
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.updated_at := now(); INSERT INTO audit_log VALUES (TG_OP); RETURN NEW; END $$
CREATE TRIGGER touched BEFORE UPDATE ON orders FOR EACH ROW WHEN (OLD.* IS DISTINCT FROM NEW.*) EXECUTE FUNCTION touch()
CREATE FUNCTION take() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE stock SET qty = qty - 1 WHERE sku = NEW.sku; RETURN NEW; END $$
CREATE TRIGGER taken AFTER INSERT ON order_items FOR EACH ROW EXECUTE FUNCTION take()
CREATE RULE wipe AS ON DELETE TO stock DO ALSO (DELETE FROM order_items WHERE sku = old.sku; INSERT INTO audit_log VALUES ('x'))
CREATE SCHEMA api
CREATE VIEW api.customers AS SELECT id, name FROM public.customers
CREATE TABLE visits (day date, ip_address text) PARTITION BY RANGE (day)
CREATE TABLE visits_1 PARTITION OF visits DEFAULT
CREATE TRIGGER taken AFTER INSERT ON visits_1 FOR EACH ROW EXECUTE FUNCTION take()
