"""Self-checks that tell a reader how she is doing, and never stop a notebook."""

from collections.abc import Callable

PASSED, NOT_YET = "✓ Correct.", "✗ Not yet"


def self_check(test: Callable[[], None]) -> Callable[[], None]:
    """Run `test` now and print how it went. Call the result to run it again."""

    def run() -> None:
        try:
            test()
        except NotImplementedError:
            print(f"{NOT_YET}: fill in the cell above, run it, and then run this one.")
        except Exception as error:
            print(f"{NOT_YET}: {str(error) or type(error).__name__}")
        else:
            print(PASSED)

    run()
    return run
