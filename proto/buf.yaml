version: v2
modules:
  - path: src/main/proto
lint:
  use:
    - STANDARD
    - COMMENT_MESSAGE
    - COMMENT_RPC
  except:
    # The service is named Guard, not GuardService.
    - SERVICE_SUFFIX
breaking:
  use:
    - FILE
