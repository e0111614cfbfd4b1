format_version: 1
unlisted_databases: block
databases:
  shop: {environment: production}
  lab: {environment: sandbox}
