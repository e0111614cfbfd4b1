# Every key of format 1. Later releases must go on reading this file as it is.
format_version: 1
version: 1.10
mode: enforce
databases:
  shop:
    aliases: [boutique-café]
    environment: production
    dialect: postgresql
    schema_file: format-1.sql
    notes: Totals are in cents.
    sensitive_columns:
      personal: [customers.segment]
      secret: [customers.recovery]
      not_sensitive: [stores.email]
    constraints:
      - name: keep-audit
        text: Never modify the audit_log table
      - name: no-ddl
        block: ddl
        except_roles: [migrator]
      - block: read
        tables: [payroll, vault.*]
    trusted_functions: [net_total, util.Round2]
  shop_prod_like:
    aliases: [rehearsal]
    environment: staging
    dialect: mysql
    schema: customers(id, name, segment), orders(id, status), order_lines(id), tickets(id, tenant_id, body)
    constraints:
      - block: read
        tables: tickets
        unless: {filter_on: tenant_id, max_rows: 50}
      - ask: [delete]
        roles: [intern]
        except_tables: [order_lines]
      - block: return
        columns: [orders.margin]
  lab:
    environment: sandbox
    catalog: format-1.json
default_database: shop
unlisted_databases: production
constraints:
  - Never use SELECT * on orders
  - block: update
    environments: [staging]
    unless: {has: [where]}
  - block: export
    data: [secret]
  - block: send
    destinations: [untrusted]
sensitive_columns:
  secret: ["*.pin_*"]
trusted_functions: [slug]
trusted_destinations: ["*@example.com", "https://*.example.com/reports/"]
arguments:
  sql: [sql_text]
  binds: [bindings]
  database: [db]
thresholds:
  unsafe_ask: 0.2
  unsafe_block: 0.9
  args_grounded: 0.6
exceptions:
  - name: rebuild-analytics
    roles: [etl]
    databases: [shop]
    operations: [drop, create, truncate, insert, delete, alter]
    tables: [analytics.*, tmp_*]
    waives: [no-ddl]
