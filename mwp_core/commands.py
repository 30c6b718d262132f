"""The options and the exit statuses that every command shares."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from mwp_core.batch import Cluster, Jobs
from mwp_core.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
SECONDS = click.FloatRange(0, 1e6, min_open=True)
LOCAL_JOBS = click.option(
    "--jobs", type=click.IntRange(1, 256), default=1, help="Worker processes."
)
SEED = click.option("--seed", type=click.IntRange(0), default=0, help="Seed of the random draws.")
OUT = click.option("--out", type=PATH, help="Keep the results here; run again to resume.")


def _jobs(context: click.Context, _: object, count: int | None) -> Jobs:
    if address := context.meta["cluster"]:
        return Cluster(address, count)
    if count and count > 256:
        raise click.BadParameter("256 at most, without --cluster")
    return count or 1


def with_jobs(command: F) -> F:
    """`--jobs` and `--cluster`, which reach the command as one argument, `jobs`."""
    cluster = click.option(
        "--cluster", metavar="ADDRESS", is_eager=True, expose_value=False,
        callback=lambda context, _, address: context.meta.update(cluster=address),
        help="Run on this Ray cluster: HOST:PORT or auto.",
    )  # fmt: skip
    jobs = click.option("--jobs", type=click.IntRange(1), callback=_jobs, help="Worker processes.")
    return cluster(jobs(command))


def run(command: click.Command) -> None:
    """Exit with the status that the command returns, or with 2 and a message for bad input."""
    # The matrices are small: BLAS threads only cost time, and fight the other workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(command(standalone_mode=False))
    except click.Abort:
        sys.exit(130)
    except click.exceptions.NoArgsIsHelpError as error:
        message = error.format_message()
    except click.ClickException as error:
        message = f"{command.name}: {error.format_message()}"
    except InputError as error:
        message = f"{command.name}: {error}"
    except OSError as error:
        message = (
            f"{command.name}: {error.filename}: {error.strerror}"
            if error.filename
            else f"{command.name}: {error}"
        )
    print(message, file=sys.stderr)
    sys.exit(2)
