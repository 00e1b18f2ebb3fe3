"""The web console and OSCQuery. Only `liaison` and `invitation` run in the frame loop."""
