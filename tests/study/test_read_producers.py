"""Tables in the layouts that their producers document. Each is read right, or refused with a way out."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io, sparse

from netmarker.errors import InputError
from netmarker.settings import Layout, Recipe
from netmarker.study.prepare import prepare
from netmarker.study.readers import read_study

SAMPLES = ["liver_a", "liver_b", "gut_a", "gut_b"]
FEATURES = [f"f{letter}" for letter in "abcdefg"]
VALUES = np.random.default_rng(0).integers(10, 900, (4, 7)) + 0.5
SHEET = pd.DataFrame({"group": ["liver", "liver", "gut", "gut"]}, SAMPLES)


def lines(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def wide(start, kinds=("{}",), *, blocks=False):
    """Features in rows. In ``start``, '@' marks the ids, '=' a number and nothing a text. The first of the
    ``kinds`` of column has the values. With ``blocks``, each kind's columns stand together."""
    columns = [(kind, i) for i in range(4) for kind in kinds]
    columns = sorted(columns, key=lambda each: kinds.index(each[0])) if blocks else columns
    names = start.split("|")
    header = [name.lstrip("@=") for name in names] + [kind.format(SAMPLES[i]) for kind, i in columns]
    body = [
        [{"@": feature, "=": 3 * j + k + 1}.get(name[0], f"text {j}") for k, name in enumerate(names)]
        + [VALUES[i, j] if kind == kinds[0] else round(VALUES[i, j] / 977, 4) for kind, i in columns]
        for j, feature in enumerate(FEATURES)
    ]
    return lines(header, *body)


def long(header, row, repeats=1):
    cells = [(i, j, k) for i in range(4) for j in range(7) for k in range(repeats)]
    return lines(
        header.split("|"),
        *(row(SAMPLES[i], FEATURES[j], VALUES[i, j], n) for n, (i, j, _) in enumerate(cells)),
    )


def by_sample(start):
    return [[*start(i, name), *VALUES[i]] for i, name in enumerate(SAMPLES)]


BY_FEATURE = list(zip(FEATURES, VALUES.T.tolist(), strict=True))
# Each file, and the options that it needs.
PRODUCERS = {
    "MAGeCK": (wide("@sgRNA|gene"), {}),
    "HOMER": (wide("@Transcript/RepeatID|chr|=start|=end|strand|=Length|=Copies|Annotation/Divergence"), {}),
    "xcms": (wide("@name|=mz|=mzmin|=mzmax|=rt|=rtmin|=rtmax|=npeaks|=liver|=gut"), {}),
    "DIA-NN": (wide("@Protein.Group|Protein.Names|Genes|=N.Sequences|=N.Proteotypic.Sequences"), {}),
    "mothur summary": (wide("@taxon|=total"), {}),
    "Bracken": (wide("@name|=taxonomy_id|taxonomy_lvl", ("{}_num", "{}_frac")), {"sample_prefix": "num"}),
    "MetaBAT": (wide("@contigName|=contigLen|=totalAvgDepth", ("{}", "{}-var")), {}),
    "miRDeep2": (wide("@#miRNA|=read_count|precursor|=total", ("{}", "{}(norm)"), blocks=True), {}),
    "GenomeStudio": (
        "Illumina Inc. GenomeStudio version 1.8.0\nNormalization = none\n\n"
        + wide(
            "@ProbeID|TargetID", ("{}.AVG_Signal", "{}.Detection Pval", "{}.BEAD_STDERR", "{}.Avg_NBEADS")
        ),
        {"sample_prefix": "AVG_Signal"},
    ),
    "FragPipe": (
        wide("@Protein|Gene|=Protein Probability", ("{} MaxLFQ Intensity", "{} Intensity"), blocks=True),
        {"sample_prefix": "MaxLFQ Intensity"},
    ),
    "Spectronaut": (
        long(
            "R.Condition|R.FileName|PG.ProteinGroups|PG.Quantity|F.FrgIon|F.PeakArea",
            lambda s, f, v, n: [s[:-2], s, f, v, f"y{n % 3}", n * 7.25],
            3,
        ),
        {},
    ),
    "Olink": (
        long(
            "SampleID|Index|OlinkID|Assay|LOD|NPX", lambda s, f, v, n: [s, n // 7, f, f.upper(), n % 7 / 2, v]
        ),
        {},
    ),
    "Skyline": (
        long("Molecule|Replicate|Retention Time|Total Area", lambda s, f, v, n: [f, s, 5 + n / 50, v]),
        {"long": "Molecule,Replicate,Total Area"},
    ),
    "mothur shared": (
        lines(["label", "Group", "numOtus", *FEATURES], *by_sample(lambda _, s: [0.03, s, 7])),
        {},
    ),
    "HTSeq and STAR": (wide("@gene") + lines(["__no_feature", 9, 8, 7, 6], ["N_unmapped", 5, 6, 7, 8]), {}),
    "SomaScan": (
        "^HEADER\n!Version\t1.2\n^COL_DATA\n!Name\tSeqId\tTarget\n^ROW_DATA\n!Name\tPlateId\tSampleId\n"
        + lines(["^TABLE_BEGIN"], ["", "", "", "SeqId", *FEATURES], ["", "", "", "Target", *"AABCDEF"])
        + lines(
            ["PlateId", "SampleId", "RowScale", *[""] * 8], *by_sample(lambda i, s: ["P", s, 1 + i / 10, ""])
        ),
        {},
    ),
    "Metabolon": (
        lines(["", "", "SAMPLE NAME", *SAMPLES], ["", "", "VOLUME", 10, 20, 10, 10])
        + lines(
            ["BIOCHEMICAL", "PATHWAY", "MASS", *SHEET.group], *([f, "lipid", 88, *v] for f, v in BY_FEATURE)
        ),
        {},
    ),
    "Metabolomics Workbench": (
        "#METABOLOMICS WORKBENCH\nVERSION\t1\n#PROJECT\nPR:TITLE\tA study\n#MS_METABOLITE_DATA\n"
        + lines(["MS_METABOLITE_DATA_START"], ["Samples", *SAMPLES], ["Factors", *("Tissue:" + SHEET.group)])
        + lines(*([f, *v] for f, v in BY_FEATURE), ["MS_METABOLITE_DATA_END"], ["#END"]),
        {},
    ),
    "mzTab": (
        lines(
            ["MTD", "mzTab-version", "2.0.0-M"],
            *(["MTD", f"assay[{i + 1}]", s] for i, s in enumerate(SAMPLES)),
        )
        + lines(["SMH", "SML_ID", "reliability", *(f"abundance_assay[{i + 1}]" for i in range(4))])
        + lines(*(["SML", f, 2, *v] for f, v in BY_FEATURE)),
        {},
    ),
}


def read(path, sheet=None, **layout):
    return read_study(path, sheet, Layout(**layout))


def assert_true(raw):
    assert list(raw.features.index) == FEATURES
    assert len(raw.samples) == 4
    assert all(name in found for name, found in zip(SAMPLES, raw.samples.index, strict=True))
    np.testing.assert_array_equal(raw.values, VALUES)


@pytest.mark.parametrize("producer", PRODUCERS)
def test_each_producer_is_read_with_a_sheet(tmp_path, producer):
    text, layout = PRODUCERS[producer]
    (path := tmp_path / "table.dat").write_text(text)
    assert_true(read(path, SHEET, **layout))
    if layout:
        with pytest.raises(InputError, match=f"`{next(iter(layout))}`"):
            read(path, SHEET)


@pytest.mark.parametrize("producer", PRODUCERS)
def test_no_producer_is_misread_without_a_sheet(tmp_path, producer):
    (path := tmp_path / "table.dat").write_text(PRODUCERS[producer][0])
    advice = {
        "HOMER": {"set_aside": "Copies"},
        "miRDeep2": {"set_aside": "read_count"},
        "mothur shared": {"samples_in": "rows", "id_column": "Group"},
    }
    if producer in advice:
        with pytest.raises(InputError, match=next(iter(advice[producer]))):
            read(path)
    try:
        raw = read(path, **advice.get(producer, {}))
    except InputError as error:
        assert "sample sheet" in error.message or "--long" in error.message
    else:
        assert_true(raw)


def test_regions_need_ids_and_are_not_merged_by_chromosome(cli, tmp_path):
    header = ["#'chr'", "'start'", "'end'", *(f"'{name}'" for name in SAMPLES)]
    (path := tmp_path / "bins.tab").write_text(
        lines(header, *([19, j, j + 1, *v] for j, v in enumerate(VALUES.T)))
    )
    assert "--id-column" in cli(
        "omics-prep", matrix=path, samples_in="columns", out=tmp_path / "out", status=2
    )


def test_parquet_is_read_like_text(tmp_path):
    pd.DataFrame(VALUES.T, FEATURES, SAMPLES).to_parquet(tmp_path / "table.dat")
    assert_true(read(tmp_path / "table.dat", SHEET))


def test_a_qza_is_read_like_its_biom_table(tmp_path):
    import biom

    with biom.util.biom_open(str(tmp_path / "table.biom"), "w") as file:
        biom.Table(VALUES.T, FEATURES, SAMPLES).to_hdf5(file, "test")
    with zipfile.ZipFile(tmp_path / "table.dat", "w") as archive:
        archive.writestr("id/metadata.yaml", "type: FeatureTable[Frequency]\n")
        archive.write(tmp_path / "table.biom", "id/data/feature-table.biom")
    assert_true(read(tmp_path / "table.dat"))


def test_biom_as_r_writes_it(tmp_path):
    rows = [{"id": name, "metadata": ["k__B", f"p__{name}"]} for name in FEATURES]
    columns = [{"id": name, "metadata": None} for name in SAMPLES]
    content = {
        "id": {},
        "matrix_type": ["dense"],
        "rows": rows,
        "columns": columns,
        "data": VALUES.T.tolist(),
    }
    (tmp_path / "table.dat").write_text(json.dumps(content | {"shape": [7, 4]}))
    assert_true(raw := read(tmp_path / "table.dat"))
    assert raw.features.taxonomy.iloc[0] == "k__B; p__fa"


def test_a_10x_folder_needs_its_ids(cli, table, tmp_path):
    (folder := tmp_path / "cells").mkdir()
    io.mmwrite(folder / "matrix.mtx", sparse.coo_array(VALUES.T))
    (folder / "barcodes.tsv").write_text(lines(*([name] for name in SAMPLES)))
    assert "features.tsv" in cli("omics-prep", matrix=folder, out=tmp_path / "out", status=2)
    (folder / "features.tsv").write_text(lines(*([name, "A", "Gene Expression"] for name in FEATURES)))
    cli("omics-prep", matrix=folder, out=tmp_path / "out")
    np.testing.assert_array_equal(table(tmp_path / "out/matrix.tsv")[SAMPLES].T, VALUES)


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ({"UNMAPPED": 50, "PWY-1: a": 5, "PWY-1: a|g__B.s__C": 3, "PWY-1: a|unclassified": 2}, ["PWY-1: a"]),
        ({"k__B": 9, "k__B|p__F": 5, "k__B|p__G": 4}, ["k__B|p__F", "k__B|p__G"]),
    ],
)
def test_totals_are_not_analysed_with_their_parts(tmp_path, rows, kept):
    text = lines(["id", *SAMPLES], *([name, *value * np.arange(1, 5)] for name, value in rows.items()))
    (tmp_path / "table.dat").write_text(text)
    assert prepare(read(tmp_path / "table.dat", SHEET), Recipe()).study.feature_ids == kept


def test_levels_of_a_tree_are_not_analysed_together(tmp_path):
    (tmp_path / "table.dat").write_text(wide("=taxlevel|@taxon|=daughterlevels|=total"))
    with pytest.raises(InputError, match="rows of one level"):
        prepare(read(tmp_path / "table.dat", SHEET, id_column="taxon"), Recipe())


def test_a_columns_case_does_not_matter(cli, write_study, tmp_path):
    files = write_study(np.random.default_rng(0).normal(size=(12, 3)), GROUP=["a", "b"] * 6)
    assert "6 a, 6 b" in cli("de-test", **files, case="a", out=tmp_path / "out")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("drawn")


NAMINGS = st.sampled_from(
    [
        ("S{}", "gene{}"),
        ("GSM10{}", "ENSG00{}"),
        ("mouse {}", "M{}"),
        ("{}a", "x{}"),
        ("patient_{}", "OTU_{}"),
    ]
)


@settings(max_examples=400)
@given(
    st.sampled_from(["columns", "rows", "long"]),
    NAMINGS,
    st.tuples(st.integers(3, 9), st.integers(3, 9)),
    st.lists(st.sampled_from(["Description", "Length", "m/z", "Score"]), unique=True, max_size=3),
    st.lists(st.sampled_from(["group", "age", "batch", "site"]), unique=True, max_size=3),
    st.lists(st.sampled_from(["Supplementary Table 2", "# exported on Monday", ""]), max_size=2),
    st.booleans(),
    st.integers(0, 99),
)
def test_any_layout_gives_the_truth_or_a_refusal(
    folder, form, names, size, of_features, of_samples, titles, has_sheet, seed
):
    rng = np.random.default_rng(seed)
    samples, features = (
        [name.format(i) for i in range(count)] for name, count in zip(names, size, strict=True)
    )
    truth = pd.DataFrame(rng.lognormal(3, 1, size).round(3), samples, features)

    def annotations(chosen, ids):
        words = ("Description", "group", "site")
        cells = {
            name: rng.choice(["red", "blue"] if name in words else range(1, 90), len(ids)) for name in chosen
        }
        return pd.DataFrame(cells, ids)

    left, top = annotations(of_features, features), annotations(of_samples, samples)
    if form == "long":
        table = truth.rename_axis(index="sample", columns="feature").stack().rename("value").reset_index()
        table = table.join(left, on="feature").join(top, on="sample").sample(frac=1, random_state=seed)
        table = table[list(rng.permutation(table.columns))]
    else:
        parts = [top, truth] if form == "rows" else [left, truth.T]
        table = pd.concat(parts[:: rng.choice([1, -1])], axis=1)
        table = table.rename_axis(
            rng.choice(["", "id", "sample" if form == "rows" else "gene"])
        ).reset_index()
    (path := folder / "table.dat").write_text(
        lines(*([title] for title in titles)) + table.to_csv(sep="\t", index=False)
    )
    try:
        raw = read(path, pd.DataFrame({"arm": "a"}, samples) if has_sheet else None)
    except InputError:
        assert not has_sheet
    else:
        found = pd.DataFrame(raw.values, raw.samples.index, raw.features.index)
        pd.testing.assert_frame_equal(found, truth, check_like=True)
