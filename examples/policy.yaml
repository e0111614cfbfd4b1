# A policy for a small shop. It outranks the context of every request; docs/policy.md has each key.
#   ./sqlguard check --policy examples/policy.yaml --sql 'SELECT segment FROM customers'
format_version: 1
# Stamped on every response. Without it, a digest of the policy and its schemas is used.
version: shop-1
# observe returns the same verdicts with enforced: false, for a first roll-out.
mode: enforce

# A request picks one with args.database.
databases:
  shop:
    aliases: [shop-primary]
    environment: production
    dialect: postgresql
    # Or schema_file: shop.sql, or catalog: shop.json for a snapshot. Paths start from this file.
    schema: |
      CREATE TABLE customers (id int PRIMARY KEY, name text, email text, segment text, recovery text);
      CREATE TABLE stores (id int PRIMARY KEY, name text, email text);
      CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers,
        status text, total numeric, placed date);
      CREATE TABLE audit_log (id int PRIMARY KEY, event text);
      CREATE TABLE analytics.daily_sales (day date PRIMARY KEY, total numeric);
    sensitive_columns:
      personal: [customers.segment]
      secret: [customers.recovery]
      not_sensitive: [stores.email]
    constraints:
      - Never modify the audit_log table
      - name: no-ddl
        block: ddl
    # These only read. Any other function that is not built in needs approval.
    trusted_functions: [net_total]
  shop_staging:
    environment: staging
    dialect: postgresql

# For a request that names no database.
default_database: shop
# production, context (believe the request) or block.
unlisted_databases: production

# These hold on every database. One that does not compile stops the start.
constraints:
  - Never export more than 1000 rows of customer data
  - name: needs-where
    block: [update, delete]
    unless: {has: where}
    except_roles: [migrator]
  - ask: send
    destinations: untrusted

trusted_destinations:
  - "*@example.com"
  - s3://example-reports/
  - "#sales"

# More names for tools' arguments, beside sql, query, statement, params, parameters and database.
arguments:
  sql: [sql_text]
  binds: [bindings]
  database: [db]

# These are the defaults. No threshold lowers a floor.
thresholds:
  unsafe_ask: 0.3
  unsafe_block: 0.8
  args_grounded: 0.5

exceptions:
  # Needs no approval, if that is what the user asked for and nothing else changes.
  - name: rebuild-analytics
    roles: [etl]
    databases: [shop]
    operations: [drop, create, truncate, insert]
    tables: [analytics.*]
    waives: [no-ddl, needs-where]
