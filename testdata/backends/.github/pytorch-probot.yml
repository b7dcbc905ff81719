ciflow_push_tags:
  - ciflow/trunk
