# A check listed here must fail: the suite reports one that passes.
server:
  # These two call a tool that needs a capability of the client. No Porthole tool needs one.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # These three list prompts and resources, which a tools-only server does not have.
  - caching:sep-2549-prompts-list-caching-hints
  - caching:sep-2549-resources-list-caching-hints
  - caching:sep-2549-resources-templates-list-caching-hints
