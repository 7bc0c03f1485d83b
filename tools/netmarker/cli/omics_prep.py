"""The omics-prep command."""

from dataclasses import replace
from typing import Any

from netmarker.allowed import TRANSFORMS, CommaList
from netmarker.cli import jobs, options
from netmarker.cli.executable import FILE, executable
from netmarker.cli.invocation import Invocation
from netmarker.errors import InputError
from netmarker.settings import Design, Layout, Recipe

STUDY = [
    options.option(
        "--matrix",
        f"{options.MATRIX_HELP} Repeat it to join layers.",
        type=FILE,
        required=True,
        multiple=True,
    ),
    options.SAMPLES,
    options.option(
        "--names", "A name for each layer. Default: layer1, layer2.", type=CommaList(), metavar="A,B"
    ),
    options.option(
        "--test-matrix",
        "A test cohort to prepare in the same way; one for each layer.",
        type=FILE,
        multiple=True,
    ),
    options.option("--test-samples", "Its sample sheet.", type=FILE),
]
TRANSFORM = options.option(
    "--transform",
    f"{options.TRANSFORM_HELP} Give one, or one for each layer between commas.",
    "transforms",
    type=CommaList(TRANSFORMS),
    metavar=f"[{'|'.join(TRANSFORMS.choices)}]",
)


@executable(
    "omics-prep",
    jobs.omics_prep,
    {
        "Study": STUDY,
        **options.READING,
        "Preparation": [TRANSFORM, *options.FILTERS],
        "Risk groups": [*options.SURVIVAL, options.GROUP],
    },
)
def command(run: Invocation) -> None:
    """Tidy, normalise, transform, filter and join studies. With no options every value stays as it is.

    Writes matrix.tsv, samples.tsv, features.tsv and dropped.tsv; with a test cohort, test-matrix.tsv and
    test-samples.tsv. Filters work on each layer apart.
    """
    from netmarker.chains.inputs import Files, read_inputs
    from netmarker.chains.layers import prepare_layers
    from netmarker.results.record import Provenance

    count = len(run["matrix"])

    def for_each_layer(option: str, values: tuple[Any, ...]) -> tuple[Any, ...]:
        if values and len(values) != count:
            raise InputError(f"{option}: {len(values)} given for {count} layers. Give one for each --matrix.")
        return values or (None,) * count

    names = run["names"] or tuple(f"layer{number + 1}" for number in range(count))
    transforms = run["transforms"] or ()
    layout, recipe, design = run.settings(Layout), run.settings(Recipe), run.settings(Design)
    layers, provenance = {}, Provenance()
    for name, matrix, test, transform in zip(
        for_each_layer("--names", tuple(dict.fromkeys(names))),
        run["matrix"],
        for_each_layer("--test-matrix", run["test_matrix"]),
        for_each_layer("--transform", transforms * count if len(transforms) == 1 else transforms),
        strict=True,
    ):
        files = Files(matrix, run["samples"], run["features"], test, run["test_samples"])
        layers[name] = read_inputs(
            files, layout, replace(recipe, transform=transform), design, analysis=False
        )
        own, suffix = layers[name].with_test, f"_{name}" * (count > 1)
        digests = {key + suffix * key.endswith("matrix"): value for key, value in own.inputs.items()}
        provenance = Provenance(own.settings, provenance.inputs | digests)
    provenance = provenance.using({"transform": ",".join(transforms) or None, "names": names})
    run.deliver(prepare_layers(layers, design, provenance))
