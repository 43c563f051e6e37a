import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the tests talk to nothing but loopback
