"""The `treesim` command. Each subcommand imports its work only when it runs."""

import sys

import typer

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
# Hydra reads these commands' arguments, --help included.
_FOR_HYDRA = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


@app.callback()
def treesim() -> None:
    """Score how alike two sentences are in meaning."""


@app.command(context_settings=_FOR_HYDRA)
def train(context: typer.Context) -> None:
    """Train a recipe and measure it, as in: treesim train model=treelstm data=sick"""
    from treesim.experiments.train import main

    sys.argv = ["treesim train", *context.args]
    main()


@app.command(context_settings=_FOR_HYDRA)
def evaluate(context: typer.Context) -> None:
    """Measure a saved model, as in: treesim evaluate checkpoint=DIR/model data=sts2016"""
    from treesim.experiments.evaluate import main

    sys.argv = ["treesim evaluate", *context.args]
    main()


def main() -> None:
    app()
