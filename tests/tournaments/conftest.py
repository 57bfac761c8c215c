from support.submissions import no_process_is_left, submit  # noqa: F401
