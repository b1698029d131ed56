"""Commands that train a model and show what it found."""

from dataclasses import fields
from typing import TYPE_CHECKING, Annotated

import typer

from review_assist.cli.common import (
    AsJson,
    ControlNumber,
    IssueName,
    MatterPath,
    Scheduler,
    open_matter,
    pairs,
    print_json_lines,
    print_table,
    progress_bar,
    say,
)
from review_assist.errors import ReviewAssistError

if TYPE_CHECKING:
    from review_assist.matter.explaining import Explanation

commands = typer.Typer()

MethodName = Annotated[
    str | None, typer.Option("--method", metavar="NAME", help="Use this method's latest model.")
]


def print_explanation(explanation: "Explanation", most: int | None = None) -> None:
    from review_assist.matter.explaining import HierarchicalExplanation

    passages = explanation.rationales
    if passages:
        without = explanation.score_without_rationales
        say(f"  Score {explanation.score:.2f}, without these passages {without:.2f}")
    elif isinstance(explanation, HierarchicalExplanation):
        passages = explanation.against
        say(f"  Score {explanation.score:.2f}. {explanation.note}")
    else:
        say(f"  Score {explanation.score:.2f}; no passage stands out.")
    for number, rationale in enumerate(passages[:most], 1):
        page = f" (page {rationale.page})" if rationale.page else ""
        say(f'  {number}. "{" ".join(rationale.text.split())}"{page}')


@commands.command()
def train(
    matter_path: MatterPath,
    issue: IssueName,
    method: Annotated[str, typer.Option(metavar="NAME", help="See `review-assist methods`.")] = "passage",
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a method's setting.")
    ] = None,
    only_estimate: Annotated[
        bool, typer.Option("--estimate", help="Only say how long a slow method would take.")
    ] = False,
    scheduler: Scheduler = None,
) -> None:
    """Learn from an issue's coding, and score every document.

    Example: review-assist train Acme.matter --issue Pricing --method snippet --set snippet_words=40
    """
    from review_assist.matter.training import estimate, spell_estimate

    changes = pairs("--set", settings)
    with open_matter(matter_path, scheduler=scheduler) as matter:
        seconds = estimate(matter, issue, method, changes)
        if only_estimate:
            say("Only a slow method gives an estimate." if seconds is None else spell_estimate(seconds))
            return
        if seconds is not None:
            say(spell_estimate(seconds), aside=True)
        with progress_bar() as progress:
            model = matter.train(issue, method, changes, progress=progress)
    for note in model.notes:
        say(note, aside=True)
    say(
        f"Model {model.id} ({model.method}) learnt from {model.responsive:,} responsive and "
        f"{model.not_responsive:,} not responsive documents, and has scored every document with text."
    )


@commands.command()
def methods() -> None:
    """List the methods and their settings.

    Example: review-assist methods
    """
    from review_assist.models.registry import get_method, method_names

    for method in map(get_method, method_names()):
        say(f"\n{method.name}: {method.summary}\n")
        rows = ((each.name, each.default, each.metadata.get("help", "")) for each in fields(method.settings))
        print_table(("Setting", "Default", "Meaning"), rows)


@commands.command()
def add_encoder(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A Hugging Face name, or a folder.")],
) -> None:
    """Keep an encoder on this machine, for ob-hex.

    Older weights are converted to safetensors.

    Example: review-assist add-encoder nlpaueb/legal-bert-base-uncased
    """
    from review_assist.models import obhex

    obhex.add_encoder(name, convert=True)
    say(f'{name} is ready; train with --method ob-hex --set "encoder={name}".')


@commands.command()
def explain(
    matter_path: MatterPath,
    control_number: ControlNumber,
    issue: IssueName,
    method: MethodName = None,
    as_json: AsJson = False,
) -> None:
    """Show one document's score and rationales.

    Example: review-assist explain Acme.matter RA-0000412 --issue Pricing
    """
    with open_matter(matter_path) as matter:
        explanation = matter.explain(control_number, issue, method)
    if explanation is None:
        raise ReviewAssistError(f"{control_number} has no text to score; see `review-assist exceptions`.")
    if as_json:
        print_json_lines([explanation])
    else:
        print_explanation(explanation)
