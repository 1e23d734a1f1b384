import signal

# A shell starts background jobs with Ctrl-C ignored, and the tests need Python's usual handling.
signal.signal(signal.SIGINT, signal.default_int_handler)
